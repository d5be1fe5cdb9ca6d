"""Rolls that a GM calls for. The GM sets the terms, and the player rolls or declines.

Every game has it. It registers the command `call`.
"""
