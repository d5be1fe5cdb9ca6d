"""Scenes, which say who is playing together, and the fights in them: consent, turns and time limits.
What a fighter can do on a turn comes from other features, which subclass `FightRules`.

Every game has it. It registers the scene and fight commands, the GM's desk and API routes. Before each commit it
moves fights on, and it keeps a GM's powers out of their own fight.
"""
