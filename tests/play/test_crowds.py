"""Crowds, prompts and news, through the shipped script and the real server."""

from pathlib import Path

import pytest

from hudserver.services import offers
from hudserver.services.hosting.hud_script import fill_in
from tests.region import PLATFORMS
from tests.sim import URL, Sim
from tests.table import Answer, lines_within_limits

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "hud-1.lsl"


@pytest.fixture(params=PLATFORMS, ids=str)
def sim(table, request):
    return Sim(table, request.param)


@pytest.fixture
def ann(sim):
    return sim.player("Ann", "Mojo")


@pytest.fixture
def gail(sim):
    return sim.arrive("Gail", role="gm")


def crowd(sim, size):
    """Players in chat range who wear no HUD, which keeps the test quick."""
    players = [sim.table.player(f"Extra{n}") for n in range(size)]
    for player in players:
        sim.region.avatar(player.name, key=player.key)
    return players


def confirmed(avatar, command):
    avatar.type(11, command)
    avatar.pick("Yes")


def test_award_near_reaches_a_full_region_though_no_click_carries_keys(sim, gail):
    # A region lists 100 avatars, and the GM is one of them.
    players = crowd(sim, 99)
    sim.region.requests.clear()
    gail.type(11, "roll")
    assert len(sim.region.requests) == 1 and len(sim.region.requests[0].body) < 250
    confirmed(gail, "award near 3 a good night")
    assert {player.value("prestige") for player in players} == {3}
    assert len(sim.table.events(kind="award")) == 1


def test_a_call_reaches_everyone_who_has_just_been_invited(table):
    gm = table.gm(character="Boss")
    players = [table.player(f"Extra{n}") for n in range(100)]
    gm.ok("scene start Market")
    gm.ok("scene invite near")
    gm.ok("call near perception")
    asked = table.run(lambda game: [len(offers._open(game, player.key)) for player in players])
    assert asked == [2] * 100


@pytest.mark.parametrize("metres", [5, 50])
def test_an_award_reaches_its_player_once_from_near_or_far(sim, gail, metres):
    ann = sim.player("Ann", "Mojo", metres=metres)
    confirmed(gail, "award Mojo 3 a good night")
    assert [line.kind for line in ann.chat if "good night" in line.text] == [
        "say" if metres < 20 else "owner"
    ]


def test_a_player_who_arrives_later_is_still_told(sim, gail, ann):
    ann.hud.detach()
    ann.position = (10, 10, 20)
    confirmed(gail, "award Mojo 3 a good night")
    sim.table.wait(60)
    ann.position = gail.position
    ann.hud.attach()
    assert sum("good night" in line for line in ann.heard) == 1


def test_challenges_wait_for_a_text_box_and_then_come_one_at_a_time(sim, ann):
    bob, cal = sim.player("Bob", "Brick"), sim.player("Cal", "Swift")
    sim.menu(ann, "More…", "Say")
    box = ann.dialog
    bob.type(11, "rolloff Mojo")
    cal.type(11, "rolloff Mojo")
    sim.table.wait(400)
    sim.region.run(400)
    assert ann.dialogs == [box]
    first, second = ann.heard
    assert "Brick" in first and "Swift" in second
    ann.answer("Done typing.")
    assert "Brick" in ann.dialog.message
    sim.region.run(200)
    ann.pick("Decline")
    assert bob.heard[-1].startswith("Mojo declines")
    assert "Swift" in ann.dialog.message
    ann.pick("Accept")
    assert ann.dialog is None and sum("to answer" in line for line in ann.heard) == 2


def test_a_prompt_is_not_replaced_while_it_applies_and_gives_way_once_it_does_not(sim, ann):
    bob, cal = sim.player("Bob", "Brick"), sim.player("Cal", "Swift")
    bob.type(11, "rolloff Mojo")
    sim.table.wait(300)
    cal.type(11, "rolloff Mojo")
    assert "Brick" in ann.dialog.message and "Swift" in ann.heard[-1]
    bob.type(11, "withdraw")
    assert "Swift" in ann.dialog.message


@pytest.mark.parametrize("moving_on", ["waits", "rolls"])
def test_an_ignored_menu_holds_a_prompt_back_only_for_a_while(sim, ann, moving_on):
    bob = sim.player("Bob", "Brick")
    ann.hud.touch()
    ann.ignore()
    bob.type(11, "rolloff Mojo")
    assert ann.dialog is None
    if moving_on == "rolls":
        ann.type(11, "roll")
    else:
        sim.table.wait(130)
        sim.region.run(130)
    assert "Brick" in ann.dialog.message


def test_a_version_1_hud_plays_beside_a_new_one(sim, ann):
    sim.region.most_script_bytes = float("inf")
    sim.source = fill_in(VERSION_1.read_text(), {"SERVER_URL": URL, "HUD_SECRET": sim.table.secret})
    old = sim.player("Olga", "Granny", role="gm", boxes=4)
    assert len(old.hud.labels) == 3 and any("out of date" in line for line in old.heard)
    old.hud.click(old.hud.labels[0])
    old.type(11, "me waves.")
    assert ann.heard[-1] == "[emote] Granny waves. [/emote]"
    confirmed(old, "award near 3 a good night")
    assert sum("good night" in line for line in ann.heard) == 1
    ann.type(11, "rolloff Granny")
    old.pick("Accept")
    assert old.heard[-1] == ann.heard[-1] and ann.heard.count(ann.heard[-1]) == 1
    old.type(11, "whisper roll 2d6")
    assert "too old" in old.heard[-1]


def test_a_version_1_hud_can_block_and_unblock(sim, ann):
    sim.region.most_script_bytes = float("inf")
    sim.source = fill_in(VERSION_1.read_text(), {"SERVER_URL": URL, "HUD_SECRET": sim.table.secret})
    old = sim.player("Olga", "Granny")
    ann.type(11, "rolloff Granny 1d6 INSULT")
    old.pick("Block")
    ann.type(11, "rolloff Granny 1d6 INSULT")
    assert "not taking offers" in ann.heard[-1]
    old.type(11, "unblock Mojo")
    ann.type(11, "rolloff Granny 1d6 sorry")
    assert "sorry" in old.dialog.message


def test_a_player_who_walks_off_while_the_award_is_confirmed_is_still_told(sim, gail, ann):
    gail.type(11, "award near 3 a good night")
    ann.position = (10, 10, 20)
    gail.pick("Yes")
    assert sim.sheet(ann).value("prestige") == 3
    assert [line.kind for line in ann.chat if "good night" in line.text] == ["owner"]


def fighter(sim, name, character):
    """Wears the HUD, and has a character in full health."""
    key = sim.table.player(name, character).key
    avatar = sim.region.avatar(f"{name} Resident", key=key)
    avatar.hud = avatar.wear(sim.source)
    return avatar


def test_a_turns_prompt_is_not_replaced_after_more_time(sim):
    ann, cal = fighter(sim, "Ann", "Mojo"), sim.player("Cal", "Swift")
    sim.table.player("Bob", "Brick").ok("fight Mojo", near=ann.key)
    ann.type(11, "sync")
    with sim.dice("d100:20 d100:80"):
        ann.pick("Accept")
    ann.pick("More time")
    sim.table.wait(300)
    cal.type(11, "rolloff Mojo")
    assert "Mojo is up" in ann.dialog.message and "Swift" in ann.heard[-1]


def reply_to(player, command, open_menu, after=None):
    """One reply alone, to a HUD with that menu open."""
    for each in filter(None, [after, command]):
        response = player.table.post(*player.request(each, open=open_menu))
    return Answer(lines_within_limits(response.data))


def test_a_prompt_that_crosses_a_click_is_told_and_comes_back(table):
    ann, bob = table.player("Ann", "Mojo"), table.player("Bob", "Brick")
    main = ann.ok("menu", open="")
    bob.ok("rolloff Mojo")
    # Her click waits in the HUD's queue, so no menu counts as open.
    prompt = reply_to(ann, "news", "", after="sync")
    assert "Brick" in prompt.prompt
    clicked = reply_to(ann, f"pick {main.token} Dice", prompt.token)
    assert clicked.last("more") == ["news"]
    assert "Brick" in reply_to(ann, "news", clicked.token).told
    assert "Brick" in reply_to(ann, "news", "", after=f"pick {clicked.token} d20").prompt


def test_a_touch_brings_up_the_prompt_that_chat_said_it_would(sim, gail):
    ann = fighter(sim, "Ann", "Mojo")
    confirmed(gail, "encounter near 1 guard")
    gail.hud.touch()
    gail.ignore()
    with sim.dice("d100:10 d100:90"):
        ann.pick("Accept")
    assert "Guard is up" in gail.heard[-1] and "touch the HUD" in gail.heard[-1]
    gail.hud.touch()
    assert "Guard is up" in gail.dialog.message
    gail.hud.touch()
    assert "GM…" in gail.dialog.labels


def test_a_touch_gives_the_main_menu_once_the_waiting_prompt_has_lapsed(sim, ann):
    bob = sim.player("Bob", "Brick")
    sim.menu(ann, "More…", "Say")
    bob.type(11, "rolloff Mojo")
    bob.type(11, "withdraw")
    ann.hud.touch()
    assert "More…" in ann.dialog.labels
