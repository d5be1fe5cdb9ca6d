"""Missions: a GM sets the reward, and each character claims it once.

Insilico uses it. It registers the mechanic `missions`, its commands and API routes.
"""
