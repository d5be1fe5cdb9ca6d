"""What an action does besides plain damage, to its target and to whoever takes it."""

import pytest

from tests.features.actions.games import HIT, MISS, agree, fight, play
from tests.shared.effects import has

RULES = """
[effects]
burning = { damage = 3, lasts = "2 rounds" }
warded = { protection = 1 }

[actions]
ignite = { target = "other_ally", effect = "burning" }
dispel = { ends = "warded" }
ward = { target = "ally", effect = "warded" }
douse = { ends = "burning" }
aid = { roll = "1d20", against = 10, fumble = 1, heal = 2, most_healed = 2, on.fumble = { damage = 1 } }
leech = { damage = 1, own_heal = 2 }
"""


@pytest.fixture
def pair(table):
    play(table, RULES)
    return table.player("Ann"), table.player("Bob")


@pytest.mark.parametrize("action", ["ignite", "dispel", "aid"])
def test_harm_of_any_kind_waits_for_agreement(pair, action):
    ann, bob = pair
    ann.ok("ward Bob")
    assert "must first agree" in ann.ok(f"{action} Bob", "").told
    assert (has(bob, "warded"), has(bob, "burning")) == (True, False)


def test_ending_a_harmful_effect_needs_no_agreement(table, pair):
    table.gm().ok("effect Bob burning")
    assert "Burning ends" in pair[0].ok("douse Bob").said


def test_risky_help_reaches_one_who_is_defeated_and_so_cannot_agree(table, pair):
    ann, bob = pair
    table.gm().ok("hurt Bob 3")
    assert "defeated" in ann.do("ignite Bob").refused
    ann.ok("aid Bob", "d20:15")
    assert bob.value("health") == 2


def test_one_whom_an_effect_defeats_as_they_act_does_not_act(table, pair):
    ann, bob = pair
    agree(ann, bob)
    gm = table.gm()
    gm.ok("effect Ann burning")
    answer = ann.ok("leech Bob")
    assert "Ann falls before using Leech" in answer.said
    assert (ann.value("health"), bob.value("health")) == (0, 3)
    gm.ok(f"undo {answer.receipt}")
    assert ann.value("health") == 3


def test_an_undo_speaks_of_a_fights_result_only_where_there_was_a_fight(table, pair):
    ann, bob = pair
    gm = table.gm()
    agree(ann, bob)
    assert gm.do(f"undo {ann.ok('attack Bob', MISS).receipt}").refused
    assert "stands" not in gm.ok(f"undo {ann.ok('attack Bob', HIT).receipt}").said
    fight(ann, bob)
    receipt = ann.ok("attack Bob", HIT).receipt
    bob.ok("yield")
    assert "result stands" in gm.ok(f"undo {receipt}").said


def test_an_effects_damage_can_name_its_bearers_values(table):
    play(table, '[effects.rot]\ndamage = "health_max / 3"')
    ann, bob = table.player("Ann"), table.player("Bob")
    fight(ann, bob)
    table.gm().ok("effect Bob rot")
    assert "Rot: Bob takes 1" in ann.ok("attack", MISS).said
