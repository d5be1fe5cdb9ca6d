"""Random play with effects, in which no change may go unrecorded and no fight may stall."""

import random

import pytest

from tests.shared import effects
from tests.shared.duels import fighting, scene
from tests.table import Table

NAMES = ["Ann", "Bo", "Cy"]
GIVEN = ["poisoned", "mending", "stunned", "pinned", "fever", "salve", "shaken", "braced", "covered"]
LENGTHS = ["", "", "for 2 rounds", "for 20m", "for the scene", "for the fight"]
MOVES = ["accept", "attack {}", "attack {}", "pass", "pass", "fight {}", "battle {} why", "fight join {}"]
RARER = ["yield", "escape", "flee", "scene leave", "scene end", "scene invite {}", "fight start", "sheet"]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["insilico", "fsrpg", "cyno"])
def test_play_goes_on_whatever_effects_come_and_go(server, game):
    chance, table = random.Random(7), Table(server, game)
    effects.apply(table, f"extends = '{game}'\n{effects.EFFECTS}")
    players, gm = [table.player(name) for name in NAMES], table.gm()
    players[0].ok("scene start Yard")
    receipts, fought = [], 0
    for _ in range(250):
        who, roll = chance.choice(NAMES), chance.random()
        if roll < 0.15:
            receipts.append(gm.do(f"effect {who} {chance.choice(GIVEN)} {chance.choice(LENGTHS)}").receipt)
        elif roll < 0.25:
            gm.do(chance.choice([f"effect end {who} stunned", f"heal {who} 30", f"revive {who}"]))
        elif roll < 0.3 and receipts:
            gm.do(f"undo {chance.choice(receipts[-5:])}")
        elif roll < 0.35:
            table.wait(chance.choice([200, 4000]))
            for player in players:
                player.sync()
        else:
            player = chance.choice(players)
            receipts.append(player.do(chance.choice(MOVES * 3 + RARER).format(who)).receipt)
            if player.do("fight join").said:
                player.do("fight start")
        for player in players:
            marked = player.sheet.character.fight is not None
            assert marked == fighting(player)
            assert not marked or scene(player).fight.up
            fought += marked
    assert fought > 20
