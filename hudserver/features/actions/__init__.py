"""What characters can do to one another, written in the ruleset: strikes, spells, healing, guarding, fleeing.

Any game with an `[actions.NAME]` table has it. It registers the mechanic `fights`, a command for each action,
and the commands `attack`, `act`, `consent` and `peace`.
"""
