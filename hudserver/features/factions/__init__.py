"""Factions, with their ranks, reputation and officers.

Insilico uses it. It registers the mechanic `factions` and its commands.
"""
