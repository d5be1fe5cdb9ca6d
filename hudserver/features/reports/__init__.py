"""A player can report an avatar to the staff, with what that avatar lately sent them.

Every game has it. It registers `report` and `reports`, a page and API routes.
"""
