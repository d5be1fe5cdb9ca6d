"""Damage, healing and revival, and pools that knock a character out, refill daily or shift with the story.

Every game has the first three. FSRPG uses the rest. It registers the mechanics `knockout`, `daily_refill` and
`shifts`, and their commands.
"""
