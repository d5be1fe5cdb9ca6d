"""The games: rulesets, sheets and mechanics. Nothing here knows of Redis, Flask, the clock or chance."""
