import itertools

import pytest

from hudserver.errors import StoreAway
from hudserver.services.access import operator
from hudserver.services.actor import OPERATOR
from hudserver.services.records import backups
from hudserver.store.records import Events, Topic
from tests.backups.stores import backed_up, held, restore
from tests.table import Table
from tests.visitor import Visitor

JOURNAL = "hud:{main}:watch"


def roll_many(table, count):
    def rolls(game):
        for _ in range(count):
            game.record("roll", f"A {game.dice.roll(6)}")

    table.run(rolls)


def test_a_restore_gives_back_every_key_with_its_order_and_expiry(table, elsewhere, redis_client):
    ann, gm = table.player("Ann", 'Mo "jo"\\ 月'), table.gm()
    gm.ok("award Ann 5 Good play")
    roll_many(table, 1500)
    Visitor(table, ann)
    Table(table.server, "cyno", "other").player("Bob").ok("roll")
    operator.reset_token(table.server)
    restore(elsewhere, backed_up(table.server))
    assert held(elsewhere.store.client) == held(redis_client)
    assert not redis_client.keys("*watch") + elsewhere.store.client.keys("*watch")


def test_time_in_the_file_counts_towards_expiry(table, elsewhere):
    table.player("Ann").ok("roll")
    content, client = backed_up(table.server), elsewhere.store.client
    table.wait(600)
    restore(elsewhere, content)
    assert 300 < client.ttl(client.keys("*:reply:*")[0]) <= 360
    table.wait(600)
    restore(elsewhere, content, replace=True)
    assert not client.keys("*:reply:*")
    assert client.exists("hud:{main}:rolls")


@pytest.mark.parametrize("records_between_actions", [7, 11])
def test_a_backup_made_during_play_is_the_store_as_it_stood_at_one_instant(
    table, elsewhere, redis_client, records_between_actions
):
    gm, players = table.gm(), [table.player(f"P{number}", pool=500) for number in range(12)]
    actions = itertools.cycle(
        [
            lambda n: players[n % 8].ok(f"give P{(n + 1) % 8} 1 Thanks"),
            lambda n: players[n % 8].ok("roll 3d6"),
            lambda n: gm.ok(f"rename {players[n % 8].key} Name{n} Asked"),
            lambda n: players[0].ok("scene leave" if players[0].sheet.character.scene else "scene start"),
            lambda n: players[n % 8].sync(),
        ]
    )
    instants, passed = [held(redis_client, "hud:{main}*")], itertools.count(1)

    def play(_):
        if next(passed) % records_between_actions == 0:
            next(actions)(len(instants))
            instants.append(held(redis_client, "hud:{main}*"))

    restore(elsewhere, backed_up(table.server, play))
    assert 3 <= instants.index(held(elsewhere.store.client, "hud:{main}*")) < len(instants) - 1


def test_rolls_that_expire_during_a_backup_take_no_others_with_them(table, elsewhere, redis_client):
    table.set(roll_days=1)
    roll_many(table, 300)
    table.wait(80_000)
    roll_many(table, 900)
    table.wait(7000)
    kept = redis_client.lrange("hud:{main}:rolls:all", 300, -1)

    def clear_old_rolls(record):
        if isinstance(record, Topic) and record.name == "rolls:all":
            roll_many(table, 50)

    restore(elsewhere, backed_up(table.server, clear_old_rolls))
    assert elsewhere.store.client.lrange("hud:{main}:rolls:all", 300, -1) == kept


def test_backups_that_overlap_share_a_journal_that_the_last_one_removes(table, elsewhere, redis_client):
    ann, inner = table.player("Ann"), []

    def another(record):
        if redis_client.exists(JOURNAL) and not inner:
            inner.append(backed_up(table.server))
            ann.ok("damage 3")
            assert 0 < redis_client.ttl(JOURNAL) <= 120

    restore(elsewhere, backed_up(table.server, another))
    assert inner and held(elsewhere.store.client) == held(redis_client)
    assert not redis_client.exists(JOURNAL)


def test_a_download_that_is_abandoned_stops_the_journal(table, redis_client):
    roll_many(table, 3000)
    pieces = backups.one_community(table.server, "main", OPERATOR)
    while not redis_client.exists(JOURNAL):
        next(pieces)
    pieces.close()
    assert not redis_client.exists(JOURNAL)


def test_a_backup_fails_if_its_journal_lapses_or_a_restore_overtakes_it(table, redis_client):
    table.player("Ann")
    content = backed_up(table.server)
    with pytest.raises(StoreAway, match="too far behind"):
        backed_up(table.server, lambda _: redis_client.delete(JOURNAL))
    with pytest.raises(StoreAway):
        backed_up(
            table.server,
            lambda each: isinstance(each, Events) and restore(table.server, content, replace=True),
        )


def test_a_full_redis_can_be_backed_up(table, elsewhere, redis_client):
    table.player("Ann")
    redis_client.config_set("maxmemory", 1)
    try:
        content = backed_up(table.server)
        backups.note_finished(table.server)
    finally:
        redis_client.config_set("maxmemory", 0)
    restore(elsewhere, content)
    assert held(elsewhere.store.client) == held(redis_client)
