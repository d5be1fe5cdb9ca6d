"""Battles and spars in a fixed order, with wagers, rewards, and a stronger form that can get out of control.

FSRPG uses it. It registers the mechanics `battles` and `transformation`, and their commands.
"""
