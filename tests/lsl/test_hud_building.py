"""Layout, and what the script does before it is worn."""

from itertools import pairwise

import pytest

from hudserver.services.sheets.appearance import OwnButton
from tests.lsl.stand_in import BUTTONS, NUDGE_CHANNEL, hud_script
from tests.region import BODY_POINT, RIGHT_HAND, script


def test_an_unfilled_script_says_what_to_do_and_sends_nothing(region, ann):
    ann.wear(script("hud.lsl")).touch()
    assert len(ann.heard) == 2 and all("hudserver hud" in line for line in ann.heard)
    assert region.requests == []


def test_a_single_box_shows_status_and_a_touch_asks_for_the_menu(ann, server):
    hud = ann.wear(hud_script())
    hud.touch()
    assert hud.hover_text == "Ann\nHealth 80/80"
    assert server.acted == ["menu"]


def test_linked_boxes_become_coloured_buttons_that_do_not_overlap(hud):
    assert hud.labels == ["Tech", "Dice", "Sheet"]
    tech, dice, _ = (prim for _, prim in hud.buttons)
    assert (tech.colour, tech.text_colour) == ((0, 0, 1), (1, 1, 1))
    assert (dice.colour, dice.text_colour) == ((1, 1, 0), (0, 0, 0))
    assert tech.position[1] - dice.position[1] > tech.size[1]
    assert all(prim.texture != "plywood" for prim in hud.prims)


def test_one_click_is_one_roll_heard_in_chat_range_only(region, hud, bob, server):
    far = region.avatar("Far Resident", position=(149, 128, 20))
    hud.click("Tech")
    assert server.acted == ["roll tech"]
    assert (bob.heard, far.heard) == (["did roll tech"], [])


def test_the_root_of_a_row_opens_the_menu(hud, server):
    hud.touch()
    assert server.acted == ["menu"]


def test_boxes_that_become_spare_are_hidden_and_out_of_the_way(region, hud, server):
    server.buttons = BUTTONS[:1]
    region.run(300)
    assert hud.labels == ["Tech"]
    assert all(prim.alpha == 0 and prim.text == "" and max(prim.size) < 0.011 for prim in hud.prims[2:])


def test_buttons_past_the_last_box_are_left_out(ann):
    assert ann.wear(hud_script(), boxes=3).labels == ["Tech", "Dice"]


def test_long_labels_fit_their_buttons(ann, server):
    labels = ["Ranged weapons difficult", "W" * 24, "Tech", "Perception at +10"]
    server.buttons = [OwnButton(label, "roll", "#0000ff") for label in labels]
    hud = ann.wear(hud_script(), boxes=5)
    assert hud.labels == labels and hud.overlapping_labels == []
    prims = [prim for _, prim in hud.buttons]
    for left, right in pairwise(prims):
        assert left.position[1] - right.position[1] > (left.size[1] + right.size[1]) / 2


def test_nothing_is_redrawn_until_something_changes(region, hud):
    before = [prim.updates for prim in hud.prims[1:]]
    region.run(1000)
    assert len(region.requests) == 4
    assert [prim.updates for prim in hud.prims[1:]] == before


def test_boxes_linked_later_become_buttons(ann):
    hud = ann.wear(hud_script())
    hud.drop()
    hud.link(2)
    hud.attach()
    assert hud.labels == ["Tech", "Dice"]


def test_on_the_ground_it_changes_nothing_and_acts_for_nobody(region, ann, bob):
    hud = ann.rez(hud_script(), boxes=4)
    hud.touch(by=bob)
    hud.touch()
    ann.type(11, "roll")
    bob.type(NUDGE_CHANNEL, "nudge")
    region.run(1000)
    assert region.requests == [] and bob.heard == []
    assert all(prim.size == (0.5, 0.5, 0.5) and prim.alpha == 1 for prim in hud.prims)
    assert "Attach to HUD" in ann.heard[-1]


def test_a_worn_hud_goes_quiet_when_put_on_the_ground(region, ann, hud):
    hud.drop()
    region.requests.clear()
    hud.touch(link=2)
    ann.type(11, "roll")
    ann.type(2, "Hello")
    region.run(1000)
    assert region.requests == [] and "Hello" not in "\n".join(ann.heard)
    assert not any(prim.text for prim in hud.prims)


def test_the_builder_is_warned_when_the_next_owner_could_read_the_secret(ann):
    hud = ann.rez(hud_script())
    assert "Untick Modify" not in ann.heard[-1]
    hud.next_owner_can_read_script = True
    hud.touch()
    assert "Untick Modify" in ann.heard[-1]


def test_worn_on_the_body_it_shows_nothing_says_so_and_ignores_strangers(region, ann, bob, hud, server):
    hud.attach(BODY_POINT)
    hud.touch(by=bob)
    region.run(400)
    assert not any(prim.text or prim.alpha for prim in hud.prims)
    assert "Attach to HUD" in ann.heard[0]
    assert server.acted == []
    hud.attach()
    assert hud.hover_text == "Ann\nHealth 80/80" and hud.labels == ["Tech", "Dice", "Sheet"]
    assert hud.prims[0].alpha == 1


@pytest.mark.parametrize("placed", [True, False])
def test_a_copy_goes_to_the_screen_only_if_its_master_was_attached_there(ann, bob, placed):
    master = ann.rez(hud_script(), boxes=4)
    if placed:
        master.attach()
    master.give_to(bob)
    master.add()
    assert (master.point == RIGHT_HAND) != placed
    assert any(prim.text or prim.alpha for prim in master.prims) == placed
