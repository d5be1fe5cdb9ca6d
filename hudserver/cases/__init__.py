"""A ruleset's cases: commands played with scripted dice, in memory."""
