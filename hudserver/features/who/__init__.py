"""The command `who`: a list of those who are about and have said that they are open to roleplay.

Every game has it. Nothing is stored about a player who has not asked to be listed.
"""
