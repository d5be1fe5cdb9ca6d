"""A public page that compares the community's dice with what chance expects.

Every game has it. It registers that page.
"""
