"""Small games to play actions in."""

from hudserver.services.house_rules import revisions

DUEL = """name = "Duels"
pools.health = { max = 3 }

[actions.attack]
roll = "1d20"
against = "1d20"
damage = 1
"""
HIT, MISS = "d20:15 d20:3", "d20:3 d20:15"


def play(table, more="", rules=DUEL):
    table.run(lambda game: revisions.apply(game, f"{rules}\n{more}", change_game=True))


def fight(first, second, dice=None):
    first.ok(f"fight {second.name}")
    return second.ok("accept", dice)


def agree(first, second):
    first.ok(f"consent {second.name}")
    return second.ok("accept")
