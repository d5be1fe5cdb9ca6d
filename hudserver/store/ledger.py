"""A character together with exactly the events that made it what it is."""

from collections.abc import Iterator

from hudserver.store.events import LEDGER, character_topic
from hudserver.store.keys import Keys
from hudserver.store.store import Script, Store

_AT_ONE_INSTANT = Script("ledger.lua")
_SEQUENCE_DIGITS = 16
_BATCH = 500

Entries = Iterator[tuple[str, bytes | None]]


def with_ledger(store: Store, keys: Keys, kind: str, character_id: str) -> tuple[bytes, Entries]:
    """The stored document, and its receipts with their stored events, oldest first.

    A ledger only grows at its end, so later play changes nothing up to the length that was read.
    """
    topic = keys.topic(LEDGER, character_topic(character_id))
    stored, length = store.run(_AT_ONE_INSTANT, [keys.document(kind, character_id), topic], [])

    def entries() -> Entries:
        for start in range(0, length, _BATCH):
            listed = store.call("LRANGE", topic, start, min(start + _BATCH, length) - 1)
            receipts = [entry[_SEQUENCE_DIGITS:].decode() for entry in listed]
            yield from zip(receipts, store.call("HMGET", keys.events(LEDGER), *receipts), strict=True)

    return stored, entries()
