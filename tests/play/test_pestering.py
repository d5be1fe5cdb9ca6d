"""Waits between offers, being away, and floods of messages."""

import pytest

from hudserver.commands import prompts
from hudserver.services.actor import Actor
from tests.table import lines_within_limits


@pytest.fixture
def vic(table):
    table.server.rate_limit = 0
    return table.player("Vic")


@pytest.fixture
def xan(table):
    return table.player("Xan", credits=5000)


def first_reply(player, command="sync", **fields):
    return repr(lines_within_limits(player.table.post(*player.request(command, **fields)).data))


def test_each_decline_in_a_row_brings_a_longer_wait(table, vic, xan):
    for seconds in (60, 240, 960):
        xan.ok("rolloff Vic")
        vic.ok("decline")
        table.wait(seconds - 1)
        assert "You can ask again in" in xan.do("rolloff Vic").refused
        table.wait(1)
    xan.ok("rolloff Vic")


def test_a_first_decline_holds_back_only_that_kind_of_offer_to_that_player(table, vic, xan):
    table.player("Ann")
    xan.ok("fight Vic")
    vic.ok("decline")
    xan.ok("fight Ann")
    xan.ok("rolloff Vic")
    vic.ok("decline")
    assert "ask again" in xan.do("contest Vic hacking").refused


def test_an_offer_in_return_ends_the_wait_and_accepted_offers_never_bring_one(vic, xan):
    xan.ok("rolloff Vic")
    vic.ok("decline")
    vic.ok("rolloff Xan")
    xan.ok("accept")
    for _ in range(20):
        xan.ok("rolloff Vic")
        vic.ok("accept")


@pytest.mark.parametrize(
    ("offer", "then"),
    [("rolloff Vic", "withdraw"), ("rolloff Vic", "sync"), ("team hacking with Vic", "team cancel")],
)
def test_offers_that_are_ignored_or_taken_back_cannot_go_on_endlessly(table, vic, xan, offer, then):
    made = 0
    for _ in range(120):
        made += not xan.do(offer).refused
        xan.do(then)
        table.wait(60)
    assert made == 8
    table.wait(86_400)
    xan.ok(offer)


def test_a_gm_need_not_wait_to_call_for_a_roll_again(table, vic):
    gm = table.gm()
    for _ in range(7):
        gm.ok("call Vic hacking")
        vic.ok("decline")


def test_one_who_is_away_gets_no_offer_and_their_messages_wait(table, vic, xan):
    visitor = table.avatar("Visitor")
    for each in (vic, visitor):
        each.ok("afk")
        assert "is away" in xan.do(f"rolloff {each.name}").refused
    xan.ok("pay Vic 1 credits lunch")
    assert not vic.sync().text
    assert "lunch" in vic.ok("ic").told
    xan.ok("rolloff Vic")


def test_one_who_is_marked_away_still_hears_the_answer_to_their_own_offer(table, vic, xan):
    vic.ok("afk")
    vic.ok("fight Xan")
    xan.ok("decline")
    assert "declines" in vic.sync().told
    table.wait(3600)
    xan.ok("pay Vic 1 credits lunch")
    assert not vic.sync().text


def test_a_flood_from_several_avatars_neither_pushes_out_nor_delays_staff(table, vic, xan):
    gm, friend, yul = table.gm(), table.player("Ann", credits=5), table.player("Yul", credits=5000)
    gm.ok("award Vic 1 earlier", near="")
    friend.ok("pay Vic 1 credits friendly")
    for _ in range(210):
        for each in (xan, yul):
            each.ok('pay Vic 1 credits spam "sender":""')
    gm.ok("award Vic 1 later", near="")
    gm.ok("announce Doors open")
    assert len(table.run(lambda game: game.tx.inbox(vic.key))) == 202
    first = first_reply(vic)
    assert first.index("Doors open") < first.index("earlier") < first.index("later") < first.index("friendly")


def test_a_few_long_messages_do_not_push_staff_into_a_later_reply(table, vic, xan):
    for _ in range(10):
        xan.ok(f"pay Vic 1 credits {'spam ' * 55}")
    table.gm().ok("award Vic 1 bravery", near="")
    assert "bravery" in first_reply(vic)


def test_a_quiet_inbox_is_delivered_in_order(table, vic, xan):
    xan.ok("pay Vic 1 credits first")
    table.gm().ok("award Vic 1 second", near="")
    told = vic.sync().told
    assert told.index("first") < told.index("second")


def test_a_gms_prompt_goes_ahead_of_those_that_players_have_queued(table, vic, xan):
    for _ in range(4):
        xan.ok("rolloff Vic")
    first_reply(vic, open="")
    table.gm().ok("call Vic hacking")
    first_reply(vic, open="")
    assert len(table.run(prompts.waiting, Actor(vic.key))) == 5
    assert "calls on Vic" in first_reply(vic, "news", open="")


def test_an_inbox_is_bounded_and_staff_do_not_push_out_players(table, vic, xan):
    xan.ok("pay Vic 1 credits lunch")
    table.run(lambda game: [game.notify(vic.key, f"note {number}.") for number in range(450)])
    waiting = table.run(lambda game: game.tx.inbox(vic.key))
    assert len(waiting) == 400
    assert b"lunch" in waiting[0]
    assert b"note 51." in waiting[1]


def test_a_message_as_the_first_release_stored_it_is_delivered_through_a_flood(table, vic, xan):
    stored = b'{"id":"ABCDEFGH","time":%d,"text":"From before","receipt":"ABCDEFGH"}' % table.server.clock()
    table.run(lambda game: game.tx.post(vic.key, stored))
    for _ in range(205):
        xan.ok("pay Vic 1 credits spam")
    assert "From before #ABCDEFGH" in first_reply(vic)
