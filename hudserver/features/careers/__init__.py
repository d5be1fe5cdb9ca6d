"""Professions, the budgets that train skills, and the powers that some professions allow.

Cyno's Role-Play uses it. It registers the mechanics `professions`, `training` and `powers`, their commands,
creation steps and a notecard section.
"""
