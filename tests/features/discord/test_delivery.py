import threading
import time
from dataclasses import replace

import pytest

from hudserver.errors import StoreAway
from hudserver.features.discord.service.sender import CLAIM_SECONDS, Sender
from hudserver.services.background import communities_needing
from hudserver.store.store import Store
from tests.backups.stores import backed_up, restore
from tests.features.discord.stand_in import ADDRESS, HANG_UP, TOKEN, Link
from tests.table import Table


def test_a_backlog_from_both_logs_arrives_whole_in_order_and_in_few_messages(table, award, discord):
    link, ann = Link(table, discord, "awards", "rolls"), table.players[0]
    wanted = [ann.ok("roll").receipt if number % 5 else award("🎲" * 90) for number in range(320)]
    link.drain(40)
    assert discord.receipts == wanted
    assert len(discord.requests) == len(discord.taken) < 25


def test_a_long_stretch_with_nothing_to_post_is_passed_over(table, award, link, discord):
    table.run(lambda game: [game.record("clock", "tick") for _ in range(450)])
    receipt = award()
    table.wait(61)
    assert link.status.state == "late"
    link.drain()
    assert discord.receipts == [receipt]


@pytest.mark.parametrize(
    "failure", [(500, {}, {}), (403, b"<html>", {}), HANG_UP], ids=["500", "403", "hang-up"]
)
def test_an_outage_is_retried_ever_more_slowly_and_loses_nothing(award, link, discord, failure, caplog):
    discord.script += [failure] * 3
    wanted, tries = [award()], []
    for second in range(35):
        link.restart()
        before = len(discord.requests)
        link.turn(after=1)
        tries += [second] * (len(discord.requests) - before)
    assert (tries, link.status.state) == ([0, 5, 15], "retrying")
    wanted.append(award())
    link.drain()
    assert (discord.receipts, link.status.state) == (wanted, "working")
    assert "Discord" in caplog.text
    assert TOKEN not in caplog.text


def test_a_discord_that_hangs_delays_no_roll_and_loses_nothing(table, award, link, discord):
    rolled = threading.Event()
    discord.script.append(lambda: rolled.wait(10) and HANG_UP)
    receipt, turn = award(), threading.Thread(target=link.turn)
    turn.start()
    while not discord.requests and turn.is_alive():
        time.sleep(0.01)
    table.players[0].ok("roll")
    assert turn.is_alive()
    rolled.set()
    turn.join()
    link.drain()
    assert discord.receipts == [receipt]


def test_an_answer_that_takes_too_long_is_given_up(award, link, discord):
    discord.timeout_seconds = 0.05
    discord.script.append(lambda: time.sleep(0.5) or HANG_UP)
    award()
    link.turn()
    assert "did not answer in time" in link.status.summary


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [
        ((429, {"retry_after": 30.2}, {}), 31),
        ((429, b"<html>", {"Retry-After": 700}), 700),
        ((429, {"retry_after": "nan"}, {}), 60),
        ((200, {}, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": 9.5}), 10),
    ],
)
def test_a_stated_wait_is_kept_even_across_a_restart(award, link, discord, answer, seconds):
    discord.script.append(answer)
    wanted = [award()]
    link.turn()
    wanted.append(award())
    link.restart()
    link.turn(after=seconds)
    assert len(discord.requests) == 1
    link.turn(after=1)
    assert discord.receipts == wanted


@pytest.mark.parametrize("for_all", [True, False])
def test_only_a_global_limit_holds_up_other_communities(server, award, link, discord, for_all):
    other = Table(server, community="other")
    Link(other, discord, "rolls")
    other.avatar("Bob").ok("roll")
    award()
    discord.answer(429, {"retry_after": 30, "global": for_all})
    link.turn()
    link.sender.turn("other")
    assert len(discord.taken) == (0 if for_all else 1)


def test_a_redirect_is_not_followed(award, link, discord):
    discord.answer(307, Location=f"http://127.0.0.1:{discord.server_port}/elsewhere")
    award()
    link.turn()
    assert (len(discord.requests), link.status.state) == (1, "retrying")


@pytest.mark.parametrize("status", [401, 404])
def test_a_deleted_webhook_stops_tells_the_admins_and_resumes_at_a_new_address(
    table, award, link, discord, status
):
    admin, gm = table.gm("Ada", role="admin"), table.gm("Gus")
    discord.answer(status, {"message": ADDRESS})
    wanted = [award()]
    link.turn()
    wanted.append(award())
    link.turn(after=9999)
    assert (len(discord.requests), link.status.state) == (1, "stopped")
    assert communities_needing(table.server.store, "discord") == []
    assert f"no longer knows this webhook (status {status})" in admin.sync().told
    assert "Discord" not in gm.sync().told
    link.save(ADDRESS + "2")
    link.turn()
    assert discord.receipts == wanted
    assert communities_needing(table.server.store, "discord") == ["main"]


def test_an_event_that_discord_refuses_is_posted_as_its_receipt_and_blocks_no_other(award, link, discord):
    wanted = [award("rude"), award("polite")]
    discord.answer(400)
    discord.answer(400)
    link.drain()
    assert discord.receipts == wanted
    assert ("rude" in discord.lines[0], "polite" in discord.lines[1]) == (False, True)


def test_a_channel_that_refuses_everything_stops(award, link, discord):
    award()
    discord.script += [(400, {}, {})] * 9
    link.drain(9)
    assert (len(discord.requests), "forum" in link.status.summary) == (3, True)


def test_two_servers_post_each_event_once_and_in_order(table, award, link, discord, redis_client):
    other = Sender(replace(table.server, store=Store(redis_client)), discord.connect)
    wanted = []
    for _ in range(20):
        wanted.append(award())
        table.wait(2)
        turns = [threading.Thread(target=each.turn, args=["main"]) for each in (link.sender, other)]
        for turn in turns:
            turn.start()
        for turn in turns:
            turn.join()
    assert discord.receipts == wanted


def test_another_server_takes_over_from_one_that_died_while_posting(table, award, link, discord):
    def die():
        raise SystemExit

    receipt = award()
    with pytest.raises(SystemExit):
        Sender(table.server, die).turn("main")
    link.turn(after=CLAIM_SECONDS - 1)
    assert discord.requests == []
    link.turn(after=1)
    assert discord.receipts == [receipt]


def test_a_message_is_not_repeated_when_the_store_goes_away_during_its_post(table, award, link, discord):
    def away(*_):
        raise StoreAway("away")

    store, receipt = table.server.store, award()
    discord.script.append(lambda: setattr(store, "run", away))
    with pytest.raises(StoreAway):
        link.turn()
    del store.run
    link.turn(after=CLAIM_SECONDS)
    link.drain()
    assert discord.receipts == [receipt]


def test_a_restore_goes_on_from_where_the_backup_stood(table, award, link, discord, redis_client):
    wanted = [award()]
    link.drain()
    wanted.append(award())
    content = backed_up(table.server)
    award("after the backup")
    redis_client.flushall()
    restore(table.server, content)
    assert communities_needing(table.server.store, "discord") == ["main"]
    wanted.append(award())
    link.drain()
    assert discord.receipts == wanted
