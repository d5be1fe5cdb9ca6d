"""Reading committed events: by receipt, newest first by topic, and onwards from a place in the log."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from hudserver.store import events
from hudserver.store.events import LEDGER, ROLLS, Event, decode_event
from hudserver.store.keys import Keys
from hudserver.store.store import Script, Store

_WINDOW = Script("window.lua")
_EXISTING = Script("existing.lua")
_MICROSECONDS = 1_000_000
_SEQUENCE_DIGITS = 16
_BATCH = 200
_MOST_BATCHES = 25

NEWEST = 9 * 10**15


def time_of(sequence: int) -> int:
    return sequence // _MICROSECONDS


@dataclass(frozen=True)
class EventFilter:
    character: str | None = None
    kind: str | None = None
    actor: str | None = None
    since: int = 0
    logs: tuple[str, ...] = (LEDGER, ROLLS)

    def topics(self, log: str) -> list[str]:
        """The shortest lists that hold every match."""
        if self.character:
            return [events.character_topic(self.character)]
        if self.actor:
            return [events.rolled_topic(self.actor), events.acted_topic(self.actor)]
        return [events.kind_topic(log, self.kind) if self.kind else events.ALL]

    def matches(self, event: Event) -> bool:
        return self.kind in (None, event.kind) and self.actor in (None, event.actor)


class EventLog:
    def __init__(self, store: Store, keys: Keys, *, rolls_since: int) -> None:
        """Rolls from before `rolls_since` have expired, whether or not they have been cleared yet."""
        self._store = store
        self._keys = keys
        self._rolls_since = rolls_since

    def find(self, receipt: str) -> Event | None:
        for log in (LEDGER, ROLLS):
            if stored := self._store.call("HGET", self._keys.events(log), receipt):
                event = decode_event(stored)
                return event if log == LEDGER or event.time >= self._rolls_since else None
        return None

    def page(
        self,
        wanted: EventFilter,
        limit: int,
        before: int = NEWEST,
        shown: Callable[[Event], bool] = lambda _: True,
    ) -> tuple[list[Event], int | None]:
        """Matches, and the `before` of the next page. A rare match can leave a page short of its limit."""
        found: list[Event] = []
        # A sequence is a time, so a cursor must not be that of a hidden event.
        size, last_shown = limit + 1, before
        for _ in range(_MOST_BATCHES):
            batch = self._batch(wanted, before, size)
            for sequence, event in batch:
                if event and wanted.matches(event) and shown(event):
                    if len(found) == limit:
                        return found, last_shown
                    found.append(event)
                    last_shown = sequence
                before = sequence
            if len(batch) < size:
                return found, None
            size = _BATCH
        return found, before

    def every(self, wanted: EventFilter) -> Iterator[Event]:
        before: int | None = NEWEST
        while before is not None:
            found, before = self.page(wanted, _BATCH, before)
            yield from found

    def kinds_held(self, among: Iterable[str]) -> set[str]:
        """Those of these kinds that the log has an event of."""
        places = [(kind, log) for kind in among for log in (LEDGER, ROLLS)]
        topics = [self._keys.topic(log, events.kind_topic(log, kind)) for kind, log in places]
        found = self._store.run(_EXISTING, topics, [])
        return {kind for (kind, _), exists in zip(places, found, strict=True) if exists}

    def latest(self) -> int:
        """The sequence of the newest event. Every later one will have a higher sequence."""
        return int(self._store.call("GET", self._keys.sequence()) or 0)

    def following(self, after: int, logs: tuple[str, ...]) -> tuple[list[tuple[int, Event]], int]:
        """The next events with their sequences, oldest first, and the `after` that goes on from them."""
        # The logs are read one by one. Without a common end, a commit between two reads could be skipped.
        end = self.latest()
        if end <= after:
            return [], after
        entries = []
        for log in logs:
            start = max(after + 1, self._rolls_since * _MICROSECONDS if log == ROLLS else 0)
            topic = self._keys.topic(log, events.ALL)
            found = self._store.run(_WINDOW, [topic], [start, end + 1, _BATCH, "oldest"])[1]
            entries += [(entry, log) for entry in found]
        batch = self._read(sorted(entries)[:_BATCH], logs)
        reached = batch[-1][0] if len(batch) == _BATCH else end
        return [(sequence, event) for sequence, event in batch if event], reached

    def public_rolls(self, avatar: str, since: int, until: int) -> int:
        return sum(self.count(log, events.rolled_topic(avatar), since, until) for log in (LEDGER, ROLLS))

    def count(self, log: str, topic: str, since: int, until: int) -> int:
        """How many events a topic has between two times, both included, without reading them."""
        return self._window(log, topic, since, (until + 1) * _MICROSECONDS, 0)[0]

    def _window(self, log: str, topic: str, since: int, before: int, size: int) -> tuple[int, list[bytes]]:
        start = max(since, self._rolls_since if log == ROLLS else 0) * _MICROSECONDS
        count, entries = self._store.run(_WINDOW, [self._keys.topic(log, topic)], [start, before, size])
        return count, entries

    def _batch(self, wanted: EventFilter, before: int, size: int) -> list[tuple[int, Event | None]]:
        entries = [
            (entry, log)
            for log in wanted.logs
            for topic in wanted.topics(log)
            for entry in self._window(log, topic, wanted.since, before, size)[1]
        ]
        return self._read(sorted(entries, reverse=True)[:size], wanted.logs)

    def _read(
        self, entries: list[tuple[bytes, str]], logs: tuple[str, ...]
    ) -> list[tuple[int, Event | None]]:
        stored: dict[bytes, bytes | None] = {}
        for log in logs:
            if receipts := [entry[_SEQUENCE_DIGITS:] for entry, source in entries if source == log]:
                found = self._store.call("HMGET", self._keys.events(log), *receipts)
                stored.update(zip(receipts, found, strict=True))
        bodies = [(int(entry[:_SEQUENCE_DIGITS]), stored[entry[_SEQUENCE_DIGITS:]]) for entry, _ in entries]
        return [(sequence, decode_event(body) if body else None) for sequence, body in bodies]
