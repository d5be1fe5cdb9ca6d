"""One community as it stood at one instant, read in short steps while play goes on.

Everything but the logs is copied, and then whatever the journal says has changed is copied again. The step
that reaches the journal's end is the instant. The logs only grow, so they are read afterwards, up to it.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from hudserver.errors import Refusal, StoreAway
from hudserver.store.documents import VERSION_BYTES
from hudserver.store.events import ALL, LEDGER, ROLLS
from hudserver.store.keys import Keys
from hudserver.store.records import Content, Document, Events, Gone, Index, Messages, Tally, Topic, Value
from hudserver.store.scanning import key_batches
from hudserver.store.store import Argument, Script, Store
from hudserver.store.transaction import BeingRestored

_STEP = Script("snapshot.lua")
_PAGE = 500
_FORMAT_DIGITS = 3
_SEQUENCE_DIGITS = 16
_TOPICS = (f"{LEDGER}:", f"{ROLLS}:")


def _is_state(name: str) -> bool:
    return name not in (LEDGER, ROLLS, "sequence") and not name.startswith((*_TOPICS, "rate:"))


class Snapshot:
    def __init__(self, store: Store, community: str, clock: Callable[[], float]) -> None:
        self._store = store
        self._keys = Keys(community)
        self._clock = clock
        self._token = os.urandom(8).hex().encode()

    def records(self) -> Iterator[Content]:
        self._token, position = self._step("join")
        try:
            for batch in key_batches(self._store, self._keys, _is_state):
                yield from self._state(self._step("read", batch)[0])
            behind = True
            while behind:
                found, position, behind, sequence = self._step("catch up", [self._keys.sequence()], position)
                yield from self._state(found)
            if int(sequence):
                yield Value(sequence, name="sequence")
                yield from self._logs(int(sequence))
            # A restore that began after the last step could have emptied what was still to be listed.
            self._step("read")
        finally:
            with suppress(StoreAway):
                self._step("leave")

    def _step(self, step: str, names: Sequence[str] = (), *arguments: Argument) -> list[Any]:
        outcome, *details = self._store.run(
            _STEP, [self._keys.watch(), *names], [step, self._token, *arguments]
        )
        if outcome == b"restoring":
            raise BeingRestored(self._keys.community)
        if outcome == b"lost":
            raise StoreAway(f"The copy of {self._keys.community} fell too far behind its play. Try again.")
        return list(details)

    def _expiry_ms(self, life_ms: int) -> int:
        return int(self._clock() * 1000) + life_ms if life_ms >= 0 else 0

    def _state(self, found: list[Any]) -> Iterator[Content]:
        for key, shape, life_ms, content in found:
            name, expires_ms = key.decode().removeprefix(self._keys.prefix), self._expiry_ms(life_ms)
            match shape:
                case b"none":
                    yield Gone(name=name)
                case b"string" if name.startswith("doc:"):
                    body = content[VERSION_BYTES:]
                    number, text = int(body[:_FORMAT_DIGITS]), msgspec.Raw(body[_FORMAT_DIGITS:])
                    yield Document(number, text, name=name, expires_ms=expires_ms)
                case b"string":
                    yield Value(content, name=name, expires_ms=expires_ms)
                case b"list":
                    yield Messages(content, name=name, expires_ms=expires_ms)
                case b"zset":
                    yield from self._index(name)
                case b"member":
                    yield Index([content.decode()], name=name)
                case b"removed":
                    yield Index(removed=[content.decode()], name=name)
                case b"hash":
                    yield from self._tally(name)
                case b"count":
                    yield Tally({content[0].decode(): int(content[1])}, name=name)
                case _:
                    raise Refusal(f"The key {key.decode()} holds something that hudserver does not write.")

    def _index(self, name: str) -> Iterator[Index]:
        key, start = self._keys.prefix + name, b"-"
        while members := self._store.call("ZRANGEBYLEX", key, start, "+", "LIMIT", 0, _PAGE):
            yield Index([member.decode() for member in members], name=name)
            start = b"(" + members[-1]

    def _tally(self, name: str) -> Iterator[Tally]:
        cursor = None
        while cursor != 0:
            cursor, counts = self._store.call("HSCAN", self._keys.prefix + name, cursor or 0, "COUNT", _PAGE)
            yield Tally({field.decode(): int(count) for field, count in counts.items()}, name=name)

    def _logs(self, last: int) -> Iterator[Topic | Events]:
        logs = {self._keys.topic(log, ALL): log for log in (LEDGER, ROLLS)}
        for batch in key_batches(self._store, self._keys, lambda name: name.startswith(_TOPICS)):
            while batch:
                pages = self._step("topics", batch, 0)[0]
                for key, page in zip(batch, pages, strict=False):
                    for topic in self._topic(key, page, last):
                        yield topic
                        if key in logs:
                            yield self._events(logs[key], topic)
                batch = batch[len(pages) :]

    def _topic(self, key: str, page: list[Any], last: int) -> Iterator[Topic]:
        name, continues = key.removeprefix(self._keys.prefix), False
        while True:
            life_ms, entries, more = page
            kept = [entry.decode() for entry in entries if int(entry[:_SEQUENCE_DIGITS]) <= last]
            if kept:
                yield Topic(kept, continues, name=name, expires_ms=self._expiry_ms(life_ms))
            if not more or len(kept) < len(entries):
                return
            page, continues = self._step("topics", [key], kept[-1][:_SEQUENCE_DIGITS])[0][0], True

    def _events(self, log: str, topic: Topic) -> Events:
        receipts = [entry[_SEQUENCE_DIGITS:] for entry in topic.entries]
        bodies = self._store.call("HMGET", self._keys.events(log), *receipts)
        events = {receipt: body for receipt, body in zip(receipts, bodies, strict=True) if body}
        return Events(events, name=log, expires_ms=topic.expires_ms)
