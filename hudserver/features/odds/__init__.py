"""The exact chance of a roll, worked out without making it.

Every game has it. It registers the command `odds`.
"""
