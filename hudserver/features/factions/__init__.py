"""Factions, with their members, ranks and leaders: the ruleset's, and those that GMs found.

Any game can have them, and Insilico comes with three. It registers the mechanic `factions`, its commands, API
routes and pages, the roster's faction and rank, and a faction as a group for a GM's commands.
"""
