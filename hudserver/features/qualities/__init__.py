"""Qualities and flaws: a player's own words, with whatever effects a GM has approved.

FSRPG uses it. It registers the mechanic `qualities`, the `trait` commands and notecard sections.
"""
