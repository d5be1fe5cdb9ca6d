"""The numbers that a GM may change in play, such as luck or gravity.

Cyno's Role-Play uses it. It registers the mechanic `alterations` and the command `alter`.
"""
