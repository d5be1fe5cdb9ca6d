"""Growth that is earned, not bought: levels from experience, and a point for the best roll.

FSRPG uses it. It registers the mechanic `growth`.
"""
