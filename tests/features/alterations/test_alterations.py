"""A GM's changes to numbers in play."""

import pytest

from hudserver.commands.ruleset_check import inspect_file
from tests.shared import cyno

table = cyno.table


def test_a_gm_sets_a_number_and_the_player_is_told_why(table):
    ann, gm = table.player("Ann", luck=9), table.gm()
    gm.ok("alter Ann luck 3 broke a mirror")
    assert ann.value("luck") == 3
    told = ann.sync().told
    assert "Luck is now 3" in told and "broke a mirror" in told


def test_everyone_near_is_changed_in_one_event(table):
    ann, bob, far = (table.player(name, luck=9) for name in ("Ann", "Bob", "Far"))
    table.gm().ok("alter near luck 3", near=f"{ann.key},{bob.key}")
    assert [each.value("luck") for each in (ann, bob, far)] == [3, 3, 9]
    assert len(table.events(kind="alter")) == 1


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("alter Ann luck +3", "with no sign"),
        ("alter Ann luck 9", "is 9 already"),
        ("alter Ann xp 3", "“xp”"),
        ("alter Gale luck 3", "your own"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(table, command, cause):
    ann, gm = table.player("Ann", luck=9), table.gm("Gail", "Gale", luck=9)
    assert cause in gm.do(command).refused
    assert (ann.value("luck"), gm.value("luck"), table.events(kind="alter")) == (9, 9, [])


def test_listing_a_pool_is_a_mistake_that_names_its_maximum():
    source = "extends = 'insilico'\n[mechanics.alterations]\nvalues = ['health']\n"
    (mistake,) = inspect_file(source).found.mistakes
    assert "Name its maximum: health_max" in str(mistake)
