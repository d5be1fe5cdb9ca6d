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
    assert {request.form["hud"] for request in region.requests} == {"1"}


def test_the_server_chooses_the_typed_channel(ann, server):
    server.answers["sync"] = [("channel", "7"), ("channel", "0")]
    ann.wear(hud_script())
    for channel in (0, 7, 11):
        ann.type(channel, f"on {channel}")
    assert server.acted == ["on 7"]


def test_near_lists_others_in_chat_range_nearest_first(region, hud):
    others = [region.avatar(f"At {metres}", position=(128 + metres, 128, 20)) for metres in (19, 21, 2, 8)]
    hud.click("Tech")
    assert region.requests[-1].form["near"] == ",".join(others[i].key for i in (2, 3, 0))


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


@pytest.mark.parametrize("count", [1, 3, 4, 8, 12, 13])
def test_a_dialog_reads_in_the_order_sent(ann, hud, server, count):
    labels = [f"Choice {n}" for n in range(count)]
    server.answers["menu"] = [("prompt", "Pick", "one"), ("dialog", "t1", *labels)]
    hud.touch()
    assert (ann.dialog.message, ann.dialog.labels) == ("Pick\none", labels[:12])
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


def test_the_last_four_menus_stay_open_each_for_one_answer_from_the_wearer(ann, bob, hud, server):
    for n in range(5):
        server.answers["menu"] = [("dialog", f"t{n}", "Yes")]
        hud.touch()
    dialogs = list(ann.dialogs)
    assert len({dialog.channel for dialog in dialogs}) == 5
    server.acted.clear()
    bob.type(dialogs[4].channel, "Yes")
    for n in (0, 1, 3):
        ann.pick("Yes", dialog=dialogs[n])
    ann.type(dialogs[1].channel, "Yes")
    assert server.acted == ["pick t1 Yes", "pick t3 Yes"]


def test_an_ignored_menu_stops_listening_after_fifteen_minutes(region, hud, server):
    server.answers["menu"] = [("dialog", "t1", "Yes")]
    hud.touch()
    region.run(880)
    assert len(hud.listens) == 3
    region.run(30)
    assert len(hud.listens) == 2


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
    server.answers["roll tech"] = [("nudge", "junk", bob.key if by_key else "near")]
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


def test_a_full_crowd_a_full_queue_and_a_full_reply_fit_in_memory(region, ann, server):
    region.measure_every_call = True
    hud = ann.wear(hud_script(), boxes=13)
    crowd = [region.avatar(f"Extra {n}", key=f"00000000-0000-4000-8000-{n + 1:012}") for n in range(100)]
    command = "影" * 83
    server.answers["pair"] = [("key", "ab" * 32)]
    server.answers[command] = [("nudge", "near"), *[("tell", "x" * 190)] * 10]
    ann.type(11, "pair")
    region.said.clear()
    with region.at_once():
        ann.type(11, command)
        ann.type(11, "影" * 341)
        ann.type(11, "y" * 700)
    region.run(10)
    assert {chat.to for chat in region.said if chat.text == "nudge"} == {extra.key for extra in crowd}
    assert server.acted == ["pair", command, "y" * 700]
    assert "too long to send with so many people near" in "".join(ann.heard)
    assert hud.peak_data_bytes > 15_000


def test_the_longest_typed_command_is_sent_whole(ann, bob, hud, server):
    ann.type(11, "影" * 341)
    assert server.acted == ["影" * 341]
