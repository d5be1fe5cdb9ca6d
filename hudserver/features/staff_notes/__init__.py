"""Private notes that staff keep on a player.

Any game can use it. It registers the `staff` commands, API routes, and a form on the page that manages a character.
"""
