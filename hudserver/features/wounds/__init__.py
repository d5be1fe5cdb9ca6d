"""Damage past an empty pool becomes wounds, which take surgery and rest to heal, and can be deadly.

Insilico uses it. It registers the mechanic `wounds`, the commands for surgery, recovery and death, and how an
undo treats wounds.
"""
