"""Taking gear and money from a defeated NPC.

Every game with gear has it, unless its rules switch looting off. It registers the command `loot`.
"""
