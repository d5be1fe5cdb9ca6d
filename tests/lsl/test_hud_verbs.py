"""What goes into a request, and what each line of a reply does."""

import pytest

from tests.lsl.stand_in import NUDGE_CHANNEL, hud_script, sent
from tests.region import BODY_POINT, Delay


def test_typed_commands_come_from_the_wearer_alone_and_are_marked(region, ann, bob, hud, server):
    bob.type(11, "damage 80")
    ann.type(11, "  ")
    ann.type(11, "name Zoë “Ash” 影 & near=+%")
    hud.click("Tech")
    assert server.acted == ["name Zoë “Ash” 影 & near=+%", "roll tech"]
    assert [request.form.get("via") for request in region.requests] == [None, "chat", None]
    assert {request.form["hud"] for request in region.requests} == {"2"}


def test_the_server_chooses_the_typed_channel(ann, server):
    server.answers["sync"] = [("channel", "7"), ("channel", "0")]
    ann.wear(hud_script())
    for channel in (0, 7, 11):
        ann.type(channel, f"on {channel}")
    assert server.acted == ["on 7"]


def test_a_click_carries_no_keys_and_the_hud_looks_around_when_asked(region, ann, hud, server):
    others = {metres: region.avatar("Extra", position=(128 + metres, 128, 20)) for metres in (19, 21, 2)}
    server.answers["roll tech"] = [("look", "t1")]
    hud.click("Tech")
    click, answer = region.requests[-2:]
    assert not any(other.key in click.body.decode() for other in others.values())
    _, token, *seen = answer.form["cmd"].split()
    assert token == "t1"
    assert dict(zip(seen[1::2], seen[::2], strict=True)) == {
        ann.key: "0",
        others[2].key: "20",
        others[19].key: "190",
    }


def test_private_lines_reach_the_wearer_alone_and_unknown_ones_are_skipped(ann, bob, hud, server):
    server.answers["sheet"] = [
        ("dance", "x"),
        ("tell", "Mine", "extra"),
        ("say",),
        ("refused", "No"),
        ("tell", "@x=n"),
    ]
    hud.click("Sheet")
    assert (ann.heard, bob.heard) == (["Mine", "No", " @x=n"], [])


@pytest.mark.parametrize("count", [1, 3, 4, 8, 12])
def test_a_dialog_reads_in_the_order_sent(ann, hud, server, count):
    labels = [f"Choice {n}" for n in range(count)]
    server.answers["menu"] = [("prompt", "Pick", "one"), ("dialog", "t1", *labels)]
    hud.touch()
    assert (ann.dialog.message, ann.dialog.labels) == ("Pick\none", labels)
    assert ann.dialog.channel < 0


def test_a_pick_turns_pages_and_is_not_marked_as_typed(region, ann, hud, server):
    server.answers["menu"] = [("dialog", "t1", "A", "Next ▸")]
    server.answers["pick t1 Next ▸"] = [("dialog", "t2", "Zoë 影", "Back")]
    hud.touch()
    ann.pick("Zoë 影")
    assert server.acted[-1] == "pick t2 Zoë 影"
    assert "via" not in region.requests[-1].form


def test_a_text_box_sends_what_was_written(ann, hud, server):
    server.answers["menu"] = [("prompt", "Why?"), ("textbox", "t1")]
    hud.touch()
    assert ann.dialog.message == "Why?"
    ann.answer("good scene\n")
    assert server.acted[-1] == "pick t1 good scene"


def test_only_the_newest_menu_is_open_for_one_answer_from_the_wearer(ann, bob, hud, server):
    dialogs = []
    for n in range(2):
        server.answers["menu"] = [("dialog", f"t{n}", "Yes")]
        hud.touch()
        dialogs.append(ann.dialog)
    old, new = dialogs
    assert ann.dialogs == [new] and old.channel != new.channel
    server.acted.clear()
    bob.type(new.channel, "Yes")
    ann.type(old.channel, "Yes")
    ann.pick("Yes")
    ann.type(new.channel, "Yes")
    assert server.acted == ["pick t1 Yes"]


def test_menus_and_syncs_leave_no_listens_behind(region, hud, server):
    server.answers["menu"] = [("dialog", "t1", "Yes")]
    for _ in range(5):
        hud.touch()
        region.run(300)
    assert len(hud.listens) == 4


def test_an_address_is_offered_with_its_prompt(ann, hud, server):
    server.answers["sheet"] = [("prompt", "x" * 300), ("url", "https://hud.example/s")]
    hud.click("Sheet")
    assert ann.urls == [("x" * 254, "https://hud.example/s")]


def test_the_rest_of_a_reply_comes_before_waiting_clicks(region, hud, server):
    server.answers["sheet"] = [("more", "page 2"), ("more", "page 3")]
    with region.at_once():
        hud.click("Sheet")
        hud.click("Tech")
    region.run(10)
    assert server.acted == ["sheet", "page 2", "page 3", "roll tech"]


def test_the_titler_gets_its_colour_and_lines(ann, hud, server):
    titler = ann.wear(
        """default {
            state_entry() { llListen(-48151102, "", NULL_KEY, ""); }
            listen(integer c, string n, key k, string text) { llSetText(text, ZERO_VECTOR, 1.0); }
        }""",
        point=BODY_POINT,
    )
    server.answers["sheet"] = [("titler", "<1,0,0>", "Ann", "Hurt")]
    hud.click("Sheet")
    assert titler.hover_text == "<1,0,0>\tAnn\tHurt"


@pytest.mark.parametrize("by_key", [True, False])
def test_a_nudged_hud_shows_the_change_within_seconds(region, bob, hud, server, by_key):
    bobs = bob.wear(hud_script())
    server.answers["sync"] = [("status", "Prestige 5")]
    server.answers["roll tech"] = [("nudge", bob.key if by_key else "near", "junk")]
    with region.at_once():
        hud.click("Tech")
    region.run(3.5)
    assert bobs.hover_text == "Prestige 5"


def test_the_server_sets_the_heartbeat(region, ann, server):
    server.answers["sync"] = [("heartbeat", "60")]
    ann.wear(hud_script())
    region.run(600)
    assert len(region.requests) == 11


def test_a_flood_of_forged_nudges_costs_little_and_does_not_delay_a_click(region, ann, bob, hud, server):
    server.answers["menu"] = [("dialog", "t1", "Yes")]
    with region.at_once():
        for tick in range(300):
            for _ in range(10):
                bob.type(NUDGE_CHANNEL, "nudge")
            if tick == 150:
                clicked_seconds = region.now_seconds
                hud.touch()
            region.run(0.1)
    assert sent(region, "menu")[0].at_seconds - clicked_seconds < 0.2
    assert ann.dialog.labels == ["Yes"]
    assert len(sent(region, "sync")) <= 12


def test_a_nudge_during_a_sync_is_not_lost(region, ann, bob, hud, server):
    region.inject(Delay(10))
    bob.type(NUDGE_CHANNEL, "nudge")
    server.inbox = [("tell", "You gained 5")]
    bob.type(NUDGE_CHANNEL, "nudge")
    region.run(10)
    assert ann.heard == ["You gained 5"]


def test_a_long_typed_command_is_sent_whole_or_refused(ann, hud, server):
    longest = "word " * 204 + "end"
    for command in (longest, "影" * 220, "影" * 341):
        ann.type(11, command)
    assert server.acted == [longest, "影" * 220]
    assert "too long to send" in ann.heard[-1]


def test_a_menu_from_before_the_hud_was_put_away_sends_nothing(ann, hud, server):
    server.answers["menu"] = [("textbox", "t1")]
    hud.touch()
    hud.attach()
    ann.answer("damage 5")
    assert server.acted == ["menu"]
