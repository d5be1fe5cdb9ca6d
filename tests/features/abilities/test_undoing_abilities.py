import pytest

from hudserver.features.abilities.rules.mechanic import Abilities
from tests.shared import battles
from tests.shared.undoing import undone_exactly
from tests.table import Table

battle = battles.battle


def teach(gm, player, ability):
    def run(game):
        game.rules.need(Abilities).teach(game.sheet_of(player.key), ability)
        game.record("learn", "Taught")

    gm.table.run(run)


@pytest.mark.parametrize(("ability", "dice"), [("mend", "d6:4"), ("empower", "")])
def test_an_ability_is_taken_back_from_whoever_it_helped(server, ability, dice):
    table = Table(server, "fsrpg")
    ann, bo, gm = table.player("Ann", int=4, wil=4), table.player("Bo", agl=3, con=4, wil=4), table.gm()
    teach(gm, ann, ability)
    gm.ok("hurt bo 5")
    energy = ann.value("ep")
    undone_exactly(gm, [bo], lambda: ann.ok(f"ability use {ability} bo", dice))
    assert ann.value("ep") == energy - 2


def test_an_ability_that_restores_the_pool_that_the_turn_drains_leaves_the_drain(battle):
    ann, _, gm = battle
    teach(gm, ann, "steady_mind")
    gm.ok("shift ann -30 fright")
    control, energy = ann.value("cp"), ann.value("ep")
    receipt = ann.ok("invoke steady_mind ann", "d10:3 d10:4").receipt
    assert ann.value("cp") == control + 7 - 1
    gm.ok(f"undo {receipt}")
    assert (ann.value("cp"), ann.value("ep")) == (control - 1, energy - 2)
