"""An undo takes back the effect. The roll stands with its cost."""

import pytest

from tests.shared import battles
from tests.table import Table

battle = battles.battle


@pytest.mark.parametrize("left", [17, 1])
@pytest.mark.parametrize("die", [10, 1], ids=["hit", "backfire"])
def test_a_blow_in_a_battle_is_taken_back_from_whoever_it_hurt_and_its_cost_stands(battle, die, left):
    ann, bo, gm = battle
    victim = ann if die == 1 else bo
    if left == 1:
        gm.ok(f"hurt {victim.name} 16")
    receipt = ann.ok("attack bo punch", f"d20:{die} d20:2 d3:2").receipt
    drained = ann.value("cp")
    assert ("result stands" in gm.ok(f"undo {receipt}").said) == (left == 1)
    assert (victim.value("hp"), victim.sheet.barred("fight"), ann.value("cp")) == (left, None, drained)
    assert "refill" in ann.sheet.character.conditions


@pytest.mark.parametrize("left", [17, 1])
def test_a_flipsides_blow_is_taken_back_and_the_rest_of_its_turn_stands(battle, left):
    ann, bo, gm = battle
    if left == 1:
        gm.ok("hurt ann 16")
    gm.ok("shift bo -120 rage")
    receipt = ann.ok("pass", "d2:1 d20:15 d20:2 d3:2 d4:1").receipt
    assert ann.value("hp") < left
    others = [(each.value("cp"), each.value("xp")) for each in (ann, bo)]
    assert ("result stands" in gm.ok(f"undo {receipt}").said) == (left == 1)
    assert (ann.value("hp"), ann.sheet.barred("fight")) == (left, None)
    assert [(each.value("cp"), each.value("xp")) for each in (ann, bo)] == others


def test_a_turn_that_hurt_nobody_has_nothing_to_undo(battle):
    ann, _, gm = battle
    refusal = gm.do(f"undo {ann.ok('pass').receipt}").refused
    assert "hurt and healed nobody" in refusal
    assert "“adjust” instead" in refusal


def test_calming_down_cannot_be_undone_to_roll_it_again(server):
    table = Table(server, "fsrpg")
    ann, gm = table.player("Ann", wil=4), table.gm()
    gm.ok("shift ann -500 rage")
    table.wait(60)
    ann.do("sync", "d4:2")
    (event,) = table.events(kind="recover")
    assert "nothing to undo" in gm.do(f"undo {event.receipt}").refused
