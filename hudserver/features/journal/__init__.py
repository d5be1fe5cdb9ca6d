"""A profile that grows by notes, none of which is ever rewritten.

FSRPG uses it. It registers the mechanic `journal`, the `profile` commands and a notecard section.
"""
