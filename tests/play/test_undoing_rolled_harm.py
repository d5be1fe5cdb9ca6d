"""Undoing damage and healing that dice decided: the effect goes, and the roll stands with its cost."""

import pytest

from hudserver.features.abilities.rules.mechanic import Abilities
from tests.features.wounds.test_injury import clinic
from tests.play.test_undo import undone_exactly
from tests.table import Table


def test_an_attack_gives_back_health_and_armour_but_not_the_shot(table):
    ann, bo = table.player("Ann", items=["pistol"]), table.player("Bo", items=["armoured_vest"])
    gm = table.gm()
    ann.ok("fight Bo")
    bo.ok("accept", "d100:80 d100:20")
    undone_exactly(gm, [bo], lambda: ann.ok("attack bo pistol", "d100:30 d100:90"))
    assert ann.sheet.character.items["pistol"].shots_fired == 1


@pytest.fixture
def battle(server):
    table = Table(server, "fsrpg")
    ann, bo = (table.player(name, agl=agl, con=4, wil=4) for name, agl in (("Ann", 4), ("Bo", 3)))
    ann.ok("battle Bo revenge")
    bo.ok("accept")
    return ann, bo, table.gm()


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


def teach(gm, player, ability):
    def run(game):
        game.rules.need(Abilities).teach(game.sheet_of(player.key), ability)
        game.record("learn", "Taught")

    gm.table.run(run)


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


def test_an_undone_recovery_gives_no_second_roll(table):
    ann, gm = table.player("Ann", health=20), table.gm()
    receipt = ann.ok("recover", "d10:7").receipt
    assert "Health 20/40" in gm.ok(f"undo {receipt}").said
    assert "can next recover in 1 hour" in ann.do("recover health", "").refused


def test_calming_down_cannot_be_undone_to_roll_it_again(server):
    table = Table(server, "fsrpg")
    ann, gm = table.player("Ann", wil=4), table.gm()
    gm.ok("shift ann -500 rage")
    table.wait(60)
    ann.do("sync", "d4:2")
    (event,) = table.events(kind="recover")
    assert "nothing to undo" in gm.do(f"undo {event.receipt}").refused


@pytest.fixture
def theatre(table):
    doc, ann = table.player("Doc", surgery=60), table.player("Ann", health=0, wounds=12)
    clinic(table, doc, ann)

    def operate(die):
        doc.ok("operate Ann")
        return ann.ok("accept", f"d100:{die}")

    return ann, table.gm(), operate


@pytest.mark.parametrize(("die", "state"), [(11, "Wounds"), (47, "critical"), (100, "critical")])
def test_an_operation_is_undone_exactly_and_the_patients_state_is_told(theatre, die, state):
    ann, gm, operate = theatre
    assert state in undone_exactly(gm, [ann], lambda: operate(die)).said


def test_undoing_an_operation_on_wounds_since_healed_leaves_no_flatline_for_the_next(theatre):
    ann, gm, operate = theatre
    operate(100)
    receipt = operate(47).receipt
    gm.ok("heal ann 13")
    assert "changed since" in gm.do(f"undo {receipt}").refused
    ann.ok("damage 2")
    assert ann.sheet.states() == ["defeated", "wounded", "critical"]


def test_two_operations_are_undone_last_first(theatre):
    ann, gm, operate = theatre
    first, second = operate(100).receipt, operate(47).receipt
    assert "later first" in gm.do(f"undo {first}").refused
    assert "dying" in gm.ok(f"undo {second}").said
    gm.ok(f"undo {first}")
    assert ann.sheet.states() == ["defeated", "wounded", "critical"]


@pytest.mark.parametrize("undone", ["heal ann 12", "hurt ann 1"])
def test_an_undo_never_stretches_an_old_operation_over_later_wounds(theatre, undone):
    ann, gm, operate = theatre
    operate(47)
    undone_exactly(gm, [ann], lambda: gm.ok(undone))
    receipt = gm.ok(undone).receipt
    ann.ok("damage 2")
    gm.ok(f"undo {receipt}")
    assert (ann.value("wounds"), ann.sheet.states()[-1]) == (14, "critical")


def test_wounds_that_an_undo_reopens_need_no_second_operation(table, theatre):
    ann, gm, operate = theatre
    operate(47)
    receipt = ann.ok("recover", "d10:9").receipt
    table.wait(3600)
    ann.ok("recover", "d10:5")
    gm.ok(f"undo {receipt}")
    assert (ann.value("wounds"), ann.sheet.states()[-1]) == (7, "stable")
