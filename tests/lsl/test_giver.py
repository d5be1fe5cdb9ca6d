import pytest
from click.testing import CliRunner

from hudserver.cli import main
from hudserver.services.hosting.hud_script import giver_script, titler_script
from tests.lsl.stand_in import hud_script
from tests.region.thing import INVENTORY_NOTECARD

GROUP = "99999999-9999-4999-8999-999999999999"


def stocked(owner, **options):
    giver = owner.rez(giver_script(**options))
    giver.put("HUD")
    giver.put("Titler")
    return giver


def received(avatar):
    return [name for _, name in avatar.received]


def test_a_touch_gives_the_objects_and_nothing_else(ann, bob):
    giver = stocked(ann)
    giver.put("Copy of the script", kind=INVENTORY_NOTECARD, next_owner_can_modify=True)
    giver.touch(by=bob)
    assert received(bob) == ["HUD", "Titler"]
    assert giver.hover_text == "Touch for the HUD"


def test_an_empty_giver_says_what_to_put_in(ann):
    assert ann.rez(giver_script()).hover_text == "Out of order"
    assert "Content tab" in ann.heard[-1]


@pytest.mark.parametrize(
    ("fault", "advice"),
    [({"next_owner_can_modify": True}, "untick Modify"), ({"copyable": False}, "original")],
)
def test_nothing_is_given_until_the_permissions_are_right(region, ann, bob, fault, advice):
    giver = stocked(ann)
    giver.put("HUD", **fault)
    assert '"HUD"' in ann.heard[-1] and advice in ann.heard[-1]
    giver.touch(by=bob)
    assert bob.received == [] and bob.heard == ["This giver is out of order. Tell whoever runs the sim."]
    giver.put("HUD")
    region.run(30)
    giver.touch(by=bob)
    assert received(bob) == ["HUD", "Titler"]


def test_a_change_that_raised_no_event_is_caught_and_the_owner_told_once_an_hour(region, ann, bob):
    giver = stocked(ann)
    giver.inventory["HUD"].next_owner_can_modify = True
    for seconds in (60, 60, 3600, 0):
        giver.touch(by=bob)
        region.run(seconds)
    assert bob.received == []
    assert [chat.kind for chat in ann.chat].count("message") == 2


def test_repeated_touches_get_one_gift_and_one_word_and_hold_up_nobody_else(region, ann, bob):
    giver = stocked(ann)
    for _ in range(5):
        giver.touch(by=bob)
    giver.touch()
    assert len(bob.received) == len(bob.heard) == len(ann.received) == 2
    region.run(30)
    giver.touch(by=bob)
    assert len(bob.received) == 4


def test_for_the_group_alone_it_needs_a_group_and_a_member(region, ann, bob):
    giver = stocked(ann, group_only=True)
    assert "Set this object's group" in ann.heard[-1]
    for group, answer in ((giver.group, "out of order"), (GROUP, "group members")):
        giver.group = group
        giver.touch(by=bob)
        assert bob.received == [] and answer in bob.heard[-1]
        region.run(30)
    bob.group = GROUP
    giver.touch(by=bob)
    assert received(bob) == ["HUD", "Titler"]


@pytest.mark.parametrize(
    ("opening", "warning"),
    [("next_owner_can_read_script", "read the secret"), ("next_owner_can_modify", "the rezzed object")],
)
def test_the_worn_hud_warns_of_what_a_giver_cannot_see(ann, opening, warning):
    hud = ann.wear(hud_script())
    assert ann.heard == []
    setattr(hud, opening, True)
    hud.attach()
    assert len(ann.heard) == 1 and warning in ann.heard[0]


def test_the_command_line_prints_the_scripts():
    assert CliRunner().invoke(main, ["titler"]).stdout == titler_script()
    assert CliRunner().invoke(main, ["giver"]).stdout.startswith("integer GROUP_ONLY = FALSE;")
    assert CliRunner().invoke(main, ["giver", "--group-only"]).stdout.startswith("integer GROUP_ONLY = TRUE;")
