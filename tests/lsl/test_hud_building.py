"""Layout, and what the script does before it is worn."""

from tests.lsl.stand_in import BUTTONS, NUDGE_CHANNEL, hud_script
from tests.region import BODY_POINT, script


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
    server.answers["sync"] = [BUTTONS[:4]]
    region.run(300)
    assert hud.labels == ["Tech"]
    assert all(prim.alpha == 0 and prim.text == "" and max(prim.size) < 0.011 for prim in hud.prims[2:])


def test_buttons_past_the_last_box_or_the_twelfth_are_left_out(ann, server):
    server.answers["sync"] = [
        ("buttons", *(part for n in range(14) for part in (f"B{n}", "<1,0,0>", "roll")))
    ]
    assert ann.wear(hud_script(), boxes=3).labels == ["B0", "B1"]
    assert len(ann.wear(hud_script(), boxes=15).labels) == 12


def test_nothing_is_redrawn_until_something_changes(region, hud):
    before = [prim.updates for prim in hud.prims]
    region.run(1000)
    assert len(region.requests) == 4
    assert [prim.updates for prim in hud.prims] == before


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
    assert not any(prim.updates for prim in hud.prims)
    assert "Attach to HUD" in ann.heard[-1]


def test_a_worn_hud_goes_quiet_when_put_on_the_ground(region, ann, hud):
    hud.drop()
    region.requests.clear()
    hud.click("Tech")
    ann.type(11, "roll")
    region.run(1000)
    assert region.requests == [] and hud.listens == []


def test_the_builder_is_warned_when_the_next_owner_could_read_the_secret(ann):
    hud = ann.rez(hud_script())
    assert "Untick Modify" not in ann.heard[-1]
    hud.next_owner_can_read_script = True
    hud.touch()
    assert "Untick Modify" in ann.heard[-1]


def test_worn_on_the_body_it_says_so_and_ignores_strangers(ann, bob, server):
    ann.wear(hud_script(), point=BODY_POINT).touch(by=bob)
    assert "on your body" in ann.heard[0]
    assert server.acted == []
