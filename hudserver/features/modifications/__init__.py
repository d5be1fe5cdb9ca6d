"""Modifying weapons, by recipes that take materials, a skill and time.

FSRPG uses it. It registers the mechanic `modifications` and its commands.
"""
