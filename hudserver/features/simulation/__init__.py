"""Two presets or NPC templates fight many times in memory, so that an owner can balance a game.

It works in every game that has attacks. It registers `hudserver ruleset simulate`, and the sample rolls
and fights that the Rules page shows.
"""
