"""House rules that name one effect of each sort."""

import pytest

from hudserver.features.effects import rules as effects
from hudserver.services.house_rules import revisions

EFFECTS = """
[effects]
poisoned = { damage = "1d4", lasts = "2 rounds", text = "It burns." }
mending = { heals = 3, lasts = "the fight" }
stunned = { bars = ["act"], lasts = "1 round" }
pinned = { bars = ["attack", "flee"], lasts = "1h" }
asleep = { bars = ["fight"], lasts = "1h" }
fever = { damage = 2, every = "hour", lasts = "5h" }
plague = { damage = 3, every = "hour" }
salve = { heals = 1, every = "hour", lasts = "8h" }
burning = { lasts = "1h", stacking = "extend" }
shaken = { lasts = "2 rounds", stacking = "extend" }
braced = { protection = 5, ends_when_attacked = true }
covered = { guarded = true, ends_when_attacked = true }
"""
INSILICO = f"""extends = "insilico"
{EFFECTS}
vigour = {{ modifiers = {{ strength = 1 }}, lasts = "8h", stacking = "add", most_stacks = 2 }}
blessed = {{ label = "Fit for 2 Kings", modifiers = {{ agility = 5 }}, lasts = "1h" }}
[items]
dart_gun = {{ weapon = {{ damage = 1, effect = "poisoned" }} }}
potion = {{ effect = "vigour" }}
venom = {{ effect = "poisoned" }}
salts = {{ cures = ["stunned"] }}
"""


def apply(table, rules):
    table.run(lambda game: revisions.apply(game, rules))


@pytest.fixture
def gm(table):
    apply(table, INSILICO)
    return table.gm()


def has(player, key):
    return effects.has(player.sheet, key)


def give_from(giver, player, key):
    def give(game):
        sheet = game.sheet_of(player.key)
        game.record("test", effects.give(sheet, key, game.moment, giver=game.sheet_of(giver.key)))

    player.table.run(give)
