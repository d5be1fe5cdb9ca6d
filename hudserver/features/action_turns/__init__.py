"""Turns of several actions each, for a game that leaves what an action achieves to the players.

Cyno's Role-Play uses it. It registers the mechanic `action_turns` and the commands `attack` and `combat`.
It makes a test in a fight use up an action.
"""
