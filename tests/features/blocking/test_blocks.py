import json

import pytest

from hudserver.services.actor import OPERATOR, Actor
from hudserver.services.records import avatar_export, erasure
from hudserver.services.sheets import sheet_access
from tests.table import Table


@pytest.fixture
def vic(table):
    return table.player("Vic", "Vesper", credits=50)


@pytest.fixture
def xan(table):
    return table.player("Xan", "Grim Jack", credits=500, pool=500)


def test_a_block_stops_offers_and_words_until_it_is_lifted(vic, xan):
    vic.ok("block xan")
    assert "not taking offers from you" in xan.do("rolloff Vic 1d6 INSULT").refused
    paid = xan.ok("pay Vic 1 credits INSULT")
    xan.ok("give Vic 1 INSULT", near="")
    news = vic.sync()
    assert (news.text, news.prompt, paid.all("nudge"), vic.value("credits")) == ("", "", [], 51)
    assert "unblock" in vic.do("rolloff Xan").refused
    vic.ok("unblock xan")
    xan.ok("rolloff Vic 1d6 sorry")
    assert "sorry" in vic.sync().prompt


@pytest.mark.parametrize(
    "who",
    [
        "xan",
        "Xan Resident",
        "@xan",
        "grim",
        "Grim Jack",
        '"grim jack"',
        "{}",
        "secondlife:///app/agent/{}/about",
    ],
)
def test_who_is_taken_in_every_form(vic, xan, who):
    vic.ok(f"block {who.format(xan.key)}")
    assert vic.ok("blocks").told == "You have blocked Xan."
    vic.ok(f"unblock {who.format(xan.key)}")
    assert vic.ok("blocks").told == "You have blocked nobody."


def test_a_characters_whole_name_is_not_taken_for_a_shorter_username(table, vic, xan):
    table.avatar("Grim")
    assert "blocked Xan" in vic.ok("block Grim Jack").told


def test_a_block_needs_no_character_and_holds_for_a_later_one(table):
    vic, xan = table.avatar("Vic"), table.avatar("Xan")
    vic.ok("block Xan", via="chat")
    assert "not taking offers" in xan.do("rolloff Vic").refused
    xan.ok("create hacker Innocent")
    assert "not taking offers" in xan.do("rolloff Vic").refused


def test_a_block_that_makes_no_sense_is_refused(vic, xan):
    assert "yourself" in vic.do("block Vesper").refused
    assert "nobody" in vic.do("block nobody").refused
    assert "not blocked" in vic.do("unblock xan").refused


def test_an_offer_has_a_block_button_and_the_menu_undoes_it(vic, xan):
    xan.ok("rolloff Vic 1d6 INSULT")
    xan.ok("contest Vic hacking INSULT")
    vic.sync()
    assert "blocked Xan" in vic.pick("Block").told
    assert "No offer" in vic.do("accept").refused
    vic.do("menu")
    for label in ("More…", "Safety…", "Unblock"):
        vic.pick(label)
    assert "no longer blocked" in vic.pick("Xan").told
    vic.do("menu More/Safety")
    vic.pick("Block")
    assert "blocked Xan" in vic.pick("Xan").told


def test_what_was_sent_before_a_block_is_not_delivered_or_shown_in_history(table, vic, xan):
    vic.ok("roll d6 mine")
    for _ in range(20):
        xan.ok("pay Vic 1 credits INSULT")
    xan.ok("rolloff Vic 1d6 INSULT")
    vic.ok("block xan")
    assert "INSULT" not in repr(vic.sync())
    assert table.run(lambda game: game.tx.inbox(vic.key)) == []
    told, character = vic.ok("history").told, vic.sheet.id
    assert "mine" in told
    assert "INSULT" not in told
    events, _ = table.run(lambda game: sheet_access.events(game, character, 50), Actor(vic.key))
    assert "INSULT" not in repr(events)
    assert len(table.events(kind="transfer")) == 20


def test_neither_sees_the_other_in_who(table, vic, xan):
    ann = table.player("Ann")
    for each in (vic, xan):
        each.ok("who on")
    vic.ok("block xan")
    assert "Grim" not in vic.ok("who").told
    assert "Vesper" not in xan.ok("who").told
    assert "Grim Jack; Vesper" in ann.ok("who").told


@pytest.mark.parametrize("command", ["scene invite near", "team hacking"])
def test_asking_a_crowd_passes_over_those_who_cannot_be_asked(table, vic, xan, command):
    ann, bo = table.player("Ann"), table.player("Bo")
    vic.ok("block xan")
    bo.ok("afk")
    xan.ok("scene start")
    xan.ok(command)
    assert [bool(each.sync().prompt) for each in (ann, bo, vic)] == [True, False, False]


def test_a_gm_is_blocked_as_a_player_but_not_as_staff(table, vic):
    gm = table.gm("Gail", "Gale", credits=5)
    assert "as staff still reaches you" in vic.ok("block gail").told
    vic.ok("afk")
    gm.ok("pay Vic 1 credits INSULT")
    gm.ok("award Vic 5 bravery", near="")
    gm.ok("call Vic hacking")
    news = vic.sync()
    for told in (news.told, vic.ok("history").told):
        assert "bravery" in told
        assert "INSULT" not in told
    assert "calls on Vesper" in news.prompt
    assert "Block" not in news.labels


def test_a_fight_with_a_blocked_avatar_goes_on_without_their_words(server):
    table = Table(server, "fsrpg")
    xan, vic = (table.player(name, agl=agl, con=4, wil=4) for name, agl in (("Xan", 4), ("Vic", 3)))
    xan.ok("battle Vic revenge")
    vic.ok("accept")
    vic.ok("block Xan")
    xan.ok('attack Vic punch "INSULT ” INSULT"', dice="d20:2 d20:19", near="")
    news = vic.sync()
    assert "Xan attacks Vic (Punch): " in news.told
    assert "Vic is up" in news.prompt
    assert "Xan attacks Vic (Punch): " in vic.ok("history").told
    assert "INSULT" not in repr(news) + vic.ok("history").told
    xan.ok("truce")
    assert "already offered" in xan.do("truce").refused
    assert "The fight is over" in vic.ok("truce").said


def test_a_blocked_avatar_cannot_follow_into_a_scene_or_a_fight(table, vic, xan):
    ann = table.player("Ann")
    vic.ok("block xan")
    ann.ok("scene start")
    vic.ok("scene join Ann")
    assert "cannot join that scene" in xan.do("scene join Vic").refused
    xan.ok("scene join Ann")
    for player, command in ((ann, "fight join red"), (vic, "fight join blue"), (ann, "fight start")):
        player.ok(command)
    assert "cannot join this fight" in xan.do("fight join red").refused


def test_a_block_ends_an_agreement_to_fight_without_turns(server):
    table = Table(server, "duel")
    vic, xan = table.player("Vic"), table.player("Xan")
    xan.ok("consent Vic")
    vic.ok("accept")
    assert "stops fighting Xan" in vic.ok("block Xan").said
    assert "not taking offers" in xan.do("attack Vic").refused


def test_blocks_are_exported_to_their_maker_alone_and_erased_with_either_avatar(table, vic, xan):
    def exported(player):
        return b"".join(avatar_export.export(table.server, "main", OPERATOR, player.key))

    ann = table.player("Ann")
    vic.ok("block xan")
    vic.ok("block ann")
    assert json.loads(exported(vic))["blocked"] == [xan.key, ann.key]
    assert vic.key.encode() not in exported(xan)
    xan.ok("pay Ann 1 credits hello")
    erasure.erase(table.server, "main", OPERATOR, xan.key)
    assert json.loads(exported(vic))["blocked"] == [ann.key]
    assert xan.key not in repr(table.run(lambda game: game.tx.inbox(ann.key)))
    erasure.erase(table.server, "main", OPERATOR, vic.key)
    assert not table.server.store.call("KEYS", "*doc:blocks*")


@pytest.mark.parametrize("side", ["Bob", "Xan"])
def test_an_ally_is_left_out_of_a_blocked_avatars_battle(server, side):
    table = Table(server, "fsrpg")
    bob, vic, xan = (table.player(name, agl=3, con=4, wil=4) for name in ("Bob", "Vic", "Xan"))
    bob.ok("scene start")
    for each in (vic, xan):
        each.ok("scene join Bob")
    vic.ok(f"ally {side}")
    vic.ok("block Xan")
    xan.ok("battle Bob INSULT")
    assert "begins: Xan against Bob." in bob.ok("accept", near="").said
    assert "INSULT" not in repr(vic.sync()) + vic.ok("history").told


def test_a_blocked_avatar_cannot_line_up_for_a_fight_that_is_about_to_start(table, vic, xan):
    ann = table.player("Ann")
    vic.ok("block xan")
    ann.ok("scene start")
    for each in (vic, xan):
        each.ok("scene join Ann")
    vic.ok("fight join blue")
    assert "cannot join this fight" in xan.do("fight join INSULT").refused
    ann.ok("fight join red")


def test_retiring_a_character_does_not_hide_its_player_from_a_block(table, vic, xan):
    table.player("Ann", "Grim Reaper")
    xan.ok("character retire Grim Jack")
    assert "blocked Xan" in vic.ok("block Grim Jack").told
    assert "blocked Ann" in vic.ok("block Grim").told


def test_one_who_has_blocked_a_gm_still_plays_with_their_npcs(table, vic):
    gm = table.gm()
    gm.ok("npc new guard")
    gm.ok("as guard roll")
    vic.ok("block gail")
    vic.ok("contest Guard hacking")
    assert gm.sync().labels == ["Accept", "Decline", "◂ Back"]
    gm.pick("Accept")
    gm.pick("Dodge")
    assert "Vesper" in gm.pick("Normal").said
