"""An undo takes back the effect of surgery or rest. The roll stands."""

import pytest

from tests.features.wounds.clinics import clinic
from tests.shared.undoing import undone_exactly


def test_an_undone_recovery_gives_no_second_roll(table):
    ann, gm = table.player("Ann", health=20), table.gm()
    receipt = ann.ok("recover", "d10:7").receipt
    assert "Health 20/40" in gm.ok(f"undo {receipt}").said
    assert "can next recover in 1 hour" in ann.do("recover health", "").refused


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
