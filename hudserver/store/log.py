"""Reading committed events: by receipt, newest first by topic, and onwards from a place in the log."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from hudserver.store import events
from hudserver.store.events import LEDGER, ROLLS, Event, decode_event
from hudserver.store.keys import Keys
from hudserver.store.store import Script, Store
from hudserver.store.timeline import MICROSECONDS, SEQUENCE_DIGITS, WINDOW, Span, Timeline
from hudserver.store.timeline import NEWEST as NEWEST
from hudserver.store.timeline import time_of as time_of

_EXISTING = Script("existing.lua")
_BATCH = 200
_MOST_BATCHES = 25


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
        self._timelines: dict[str, Timeline] = {}

    def find(self, receipt: str) -> Event | None:
        for log in (LEDGER, ROLLS):
            if stored := self._store.call("HGET", self._keys.events(log), receipt):
                return self._unless_expired(log, stored)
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
            start = max(after + 1, self._oldest(log) * MICROSECONDS)
            topic = self._keys.topic(log, events.ALL)
            found = self._store.run(WINDOW, [topic], [start, end + 1, _BATCH, "oldest"])[1]
            entries += [(entry, log) for entry in found]
        batch = self._read(sorted(entries)[:_BATCH], logs)
        reached = batch[-1][0] if len(batch) == _BATCH else end
        return [(sequence, event) for sequence, event in batch if event], reached

    def public_rolls(self, avatar: str, since: int, until: int) -> int:
        return sum(self.count(log, events.rolled_topic(avatar), since, until) for log in (LEDGER, ROLLS))

    def count(self, log: str, topic: str, since: int, until: int) -> int:
        """How many events a topic has between two times, both included, without reading them."""
        return sum(self._window(log, topic, span, 0)[0] for span in self._spans(log, since, until))

    def _oldest(self, log: str) -> int:
        return self._rolls_since if log == ROLLS else 0

    def _unless_expired(self, log: str, stored: bytes | None) -> Event | None:
        event = decode_event(stored) if stored else None
        return event if event and event.time >= self._oldest(log) else None

    def _spans(self, log: str, since: int, until: int) -> list[Span]:
        if log not in self._timelines:
            self._timelines[log] = Timeline(self._store, self._keys, log)
        return self._timelines[log].spans(max(since, self._oldest(log)), until)

    def _spans_before(self, log: str, since: int, before: int) -> list[Span]:
        if not since:
            # No event is filed before its time, so this leaves out none that has not expired.
            return [(self._oldest(log) * MICROSECONDS, before)]
        spans = self._spans(log, since, time_of(NEWEST))
        return [(start, min(past, before)) for start, past in spans if start < before]

    def _window(self, log: str, topic: str, span: Span, size: int) -> tuple[int, list[bytes]]:
        count, entries = self._store.run(WINDOW, [self._keys.topic(log, topic)], [*span, size])
        return count, entries

    def _batch(self, wanted: EventFilter, before: int, size: int) -> list[tuple[int, Event | None]]:
        entries = [
            (entry, log)
            for log in wanted.logs
            for span in self._spans_before(log, wanted.since, before)
            for topic in wanted.topics(log)
            for entry in self._window(log, topic, span, size)[1]
        ]
        return self._read(sorted(entries, reverse=True)[:size], wanted.logs)

    def _read(
        self, entries: list[tuple[bytes, str]], logs: tuple[str, ...]
    ) -> list[tuple[int, Event | None]]:
        stored: dict[bytes, bytes | None] = {}
        for log in logs:
            if receipts := [entry[SEQUENCE_DIGITS:] for entry, source in entries if source == log]:
                found = self._store.call("HMGET", self._keys.events(log), *receipts)
                stored.update(zip(receipts, found, strict=True))
        return [
            (int(entry[:SEQUENCE_DIGITS]), self._unless_expired(log, stored[entry[SEQUENCE_DIGITS:]]))
            for entry, log in entries
        ]
