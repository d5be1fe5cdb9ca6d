"""Fights with initiative rolled every round, in which an attack and an escape are contests.

Insilico uses it. It registers the mechanic `contested_combat`, and the commands `attack` and `escape`.
"""
