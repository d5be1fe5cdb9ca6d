"""Charts for staff: how much happened on each day, what each GM has awarded, and patterns that may mean farming.

Every game has it. It registers that page, and the command and the route `patterns`.
"""
