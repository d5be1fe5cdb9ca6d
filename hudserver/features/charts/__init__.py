"""Charts for staff: how much happened on each day, and what each GM has awarded.

Every game has it. It registers that page.
"""
