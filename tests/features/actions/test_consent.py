"""Actions outside fights, and the agreement that attacks need there."""

import pytest

from tests.features.actions.games import HIT, MISS, agree, fight, play

MORE = """
[effects.poisoned]
damage = 1
lasts = "1 round"

[actions]
heal = { heal = 1 }
surgery = { roll = "1d6", against = 4, heal = 2, on.failure = { damage = 1 } }
smash = { damage = 1, uses = 1 }
sweep = { damage = 0, cooldown_turns = 1, opens_fight = false }
sting = { target = "enemy", effect = "poisoned" }
rise = { heal = 1, target = "self", while_down = true }
"""


@pytest.fixture
def ann(table):
    play(table, MORE)
    return table.player("Ann")


@pytest.fixture
def bob(table, ann):
    return table.player("Bob")


def test_the_first_attack_only_asks_and_asks_once(table, ann, bob):
    for _ in range(7):
        assert "must first agree" in ann.ok("attack Bob", "").told
    assert "For 1 hour either can attack" in bob.sync().prompt
    bob.pick("Accept")
    assert "No offer" in bob.do("accept").refused
    assert "Bob takes 1" in ann.ok("attack", HIT).said
    assert "miss" in bob.ok("attack", MISS).said
    assert ann.sheet.character.scene is None


def test_consent_runs_out(table, ann, bob):
    agree(ann, bob)
    table.wait(3599)
    ann.ok("attack Bob", MISS)
    table.wait(1)
    assert "must first agree" in ann.ok("attack Bob", "").told


def test_peace_ends_it_for_both_and_a_crossed_question_cannot_restore_it(ann, bob):
    bob.ok("consent Ann")
    agree(ann, bob)
    assert "Bob stops fighting Ann" in bob.ok("peace").said
    assert "No offer" in ann.do("accept").refused
    for one, other in ((ann, "Bob"), (bob, "Ann")):
        assert "must first agree" in one.ok(f"attack {other}", "").told
    assert "no agreement" in bob.do("peace").refused


def test_consent_is_between_two_only(table, ann, bob):
    agree(ann, bob)
    assert "must first agree" in table.player("Cy").ok("attack Bob", "").told


def test_the_target_must_be_near_and_standing(ann, bob):
    agree(ann, bob)
    assert "not in chat range" in ann.do("attack Bob", "", near="").refused
    bob.ok("damage 3")
    assert "Bob is defeated" in ann.do("attack Bob", "").refused
    assert "Bob is defeated" in bob.do("heal me").refused
    assert "Health 1/3" in bob.ok("rise").said


def test_healing_needs_only_nearness_unless_it_can_harm(ann, bob):
    bob.ok("damage 2")
    assert "not in chat range" in ann.do("heal Bob", near="").refused
    assert "Bob regains 1" in ann.ok("heal Bob").said
    assert "must first agree" in ann.ok("surgery Bob", "").told


def test_consent_does_not_reach_into_a_fight_with_turns(table, ann, bob):
    agree(ann, bob)
    fight(bob, table.player("Cy"))
    assert "part of a fight" in ann.do("attack Bob", "").refused


def test_limits_hold_without_turns_and_are_not_renewed_by_a_new_consent(table, ann, bob):
    agree(ann, bob)
    assert "cannot open" in ann.do("sweep Bob").refused
    ann.ok("smash Bob")
    ann.ok("sweep Bob")
    assert "after 1 other action" in ann.do("sweep Bob").refused
    ann.ok("attack Bob", MISS)
    ann.ok("sweep Bob")
    ann.ok("peace Bob")
    agree(ann, bob)
    assert "1 time in a fight" in ann.do("smash Bob").refused
    table.wait(3600)
    agree(ann, bob)
    ann.ok("smash Bob")


def test_each_action_is_a_turn_for_effects(ann, bob):
    agree(ann, bob)
    ann.ok("sting Bob")
    assert "Poisoned: Bob takes 1" in bob.ok("attack Ann", MISS).said
    assert "Poisoned" not in bob.ok("attack Ann", MISS).said


def test_rules_can_keep_attacks_to_fights(table):
    play(table, "[mechanics.fights]\nconsent_seconds = 0")
    ann, _ = table.player("Ann"), table.player("Bob")
    assert "not in a fight" in ann.do("attack Bob").refused
    assert "no “consent” command" in ann.do("consent Bob").refused
