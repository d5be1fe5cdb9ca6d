"""The commit, the event log and document formats, on a real Redis."""

import msgspec
import pytest

from hudserver.errors import StoreAway
from hudserver.services.documents import CHARACTER
from hudserver.services.server import Server
from hudserver.store.documents import KINDS, Kind, NewerFormat, versioned
from hudserver.store.log import NEWEST, EventFilter
from hudserver.store.store import Store

DAY = 86_400


def test_a_second_process_never_acts_on_its_old_copy(table, redis_client):
    ann = table.player("Ann")
    ann.do("damage 1")
    ann.do("sheet")
    other = Server(Store(redis_client), table.server.dice, table.server.clock)
    first, table.server.store = table.server.store, other.store
    ann.do("damage 2")
    bob = table.player("Bob")
    table.server.store = first
    assert ann.do("damage 4").status[1] == "Health 33/40"
    assert "Bob" in bob.do("sheet").told


def test_a_change_without_an_event_is_never_saved(table):
    ann = table.player("Ann")
    with pytest.raises(RuntimeError, match="without an event"):
        table.run(lambda game: game.sheet_of(ann.key).add("prestige", 5))
    assert ann.value("prestige") == 0


def test_a_receipt_is_never_issued_twice(table, monkeypatch):
    ann = table.player("Ann")
    taken = ann.do("roll").receipt
    codes = iter([taken, "FRESH000"])
    monkeypatch.setattr("hudserver.services.game.new_code", lambda: next(codes))
    assert ann.do("damage 1").receipt == "FRESH000"
    assert ann.value("health") == 39


def test_a_full_redis_takes_none_of_a_commit(table, redis_client):
    ann = table.player("Ann")
    redis_client.config_set("maxmemory", 1)
    try:
        assert table.post(*ann.request("damage 1")).status_code == 429
        with pytest.raises(StoreAway):
            table.set(channel=5)
    finally:
        redis_client.config_set("maxmemory", 0)
    assert (ann.value("health"), len(table.events())) == (40, 1)


def test_every_key_of_a_community_has_its_hash_tag(table, redis_client):
    table.player("Ann", "{x}:*")
    table.gm().do("award ann 1 {y}")
    assert [key for key in redis_client.scan_iter() if not key.startswith(b"hud:{main}:")] == [
        b"hud:communities"
    ]


@pytest.mark.parametrize("limit", [1, 3, 50])
def test_pages_give_every_event_once_newest_first_across_both_logs(table, limit):
    ann = table.player("Ann")
    receipts = [ann.do("damage 1" if n % 3 else "roll").receipt for n in range(20)]
    found, before = [], NEWEST
    while before:
        page, before = table.run(lambda game, at=before: game.log.page(EventFilter(actor=ann.key), limit, at))
        found += page
    assert [event.receipt for event in found] == receipts[::-1]


def test_rolls_expire_and_changes_do_not(table, redis_client):
    ann = table.player("Ann")
    roll, damage = ann.do("roll").receipt, ann.do("damage 1").receipt
    table.wait(90 * DAY)
    assert ann.do(f"verify {roll}").told
    table.wait(1)
    assert "90 days" in ann.do(f"verify {roll}").refused
    assert ann.do(f"verify {damage}").told
    fresh = ann.do("roll").receipt
    assert redis_client.hkeys("hud:{main}:rolls") == [fresh.encode()]


def test_an_older_format_is_upgraded_as_it_is_read_and_a_newer_one_refused():
    class Note(msgspec.Struct):
        text: str

    kind = Kind("note", Note, upgrades=[lambda old: {"text": old["words"]}])
    del KINDS["note"]
    assert kind.decode(versioned(b'001{"words": "hi"}')) == Note("hi")
    with pytest.raises(NewerFormat, match="Upgrade the server"):
        kind.decode(versioned(b"003{}"))


def test_two_kinds_of_document_cannot_share_a_name():
    with pytest.raises(ValueError, match="declared twice"):
        Kind(CHARACTER.name, str)
