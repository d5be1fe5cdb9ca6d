"""A clock that GMs advance. Pools refill with each game day, and characters age.

Cyno's Role-Play uses it. It registers the mechanic `game_clock` and the `clock` commands.
"""
