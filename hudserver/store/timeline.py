"""Where in a log the events of a span of time are, even if the clock has been set back.

A sequence is the time of its event, except that it never falls. So after the clock is set back, events are
filed late: under the latest time that it had shown, until it reaches that time again. The stretches of such
events are found by reading the log, which costs a commit nothing and works for any log ever stored. What has
been found is saved, so each part of a log is read once.
"""

from bisect import bisect_left
from contextlib import suppress

import msgspec

from hudserver.errors import StoreAway
from hudserver.store.events import ALL, decode_event
from hudserver.store.keys import Keys
from hudserver.store.store import Script, Store

WINDOW = Script("window.lua")
MICROSECONDS = 1_000_000
SEQUENCE_DIGITS = 16
NEWEST = 9 * 10**15

# Actions overtake each other, and the clocks of two servers differ a little. Neither is a jump.
_SLACK_SECONDS = 10
_MOST_STRETCHES = 100
_BATCH = 2000
_WORTH_SAVING = 100
_SAVE = Script("timeline.lua")

# Sequences from the first up to, but without, the second.
Span = tuple[int, int]


def time_of(sequence: int) -> int:
    return sequence // MICROSECONDS


class _Late(msgspec.Struct, array_like=True):
    """Neighbouring events that were filed late, and are in the order of their own times."""

    first: int
    last: int
    first_time: int
    last_time: int


class _Findings(msgspec.Struct):
    read_to: int = 0
    late: list[_Late] = []


class Timeline:
    def __init__(self, store: Store, keys: Keys, log: str) -> None:
        self._store = store
        self._keys = keys
        self._log = log
        self._late = self._caught_up().late

    def spans(self, since: int, until: int) -> list[Span]:
        """The sequences of the events between two times, both included, in order."""
        start, end = since * MICROSECONDS, min((until + 1) * MICROSECONDS, NEWEST)
        spans = []
        for late in self._late:
            spans.append((start, min(end, late.first)))
            spans.append((self._first_from(late, since), self._first_from(late, until + 1)))
            start = max(start, late.last + 1)
        return [(first, past) for first, past in [*spans, (start, end)] if first < past]

    def expired_before(self, oldest: int, now: int) -> int:
        """The sequence below which every event was made before `oldest`.

        That includes one that is dated after `now`, if an event that came after it is so old.
        """
        living = next((found for span in self.spans(oldest, now) if (found := self._entries(*span, 1))), None)
        limit = _sequence(living[0]) if living else NEWEST
        return max([oldest * MICROSECONDS, *(past for _, past in self.spans(0, oldest - 1) if past <= limit)])

    def _first_from(self, late: _Late, time: int) -> int:
        if time <= late.first_time:
            return late.first
        if time > late.last_time:
            return late.last + 1

        def time_at(sequence: int) -> int:
            times = self._times(self._entries(sequence, late.last + 1, 1))
            return next(iter(times.values()), 0)

        return late.first + bisect_left(range(late.first, late.last + 1), time, key=time_at)

    def _caught_up(self) -> _Findings:
        stored = self._store.call("GET", self._keys.timeline(self._log)) or b""
        findings = msgspec.json.decode(stored, type=_Findings) if stored else _Findings()
        while entries := self._entries(findings.read_to + 1, NEWEST, _BATCH):
            # The first event of a second set the sequence to its own time, so it need not be read.
            times = self._times([each for each in entries if _sequence(each) % MICROSECONDS])
            for sequence in map(_sequence, entries):
                _note(findings, sequence, times.get(sequence, time_of(sequence)))
            if len(entries) >= _WORTH_SAVING:
                stored = self._saved(stored, msgspec.json.encode(findings))
            if len(entries) < _BATCH:
                break
        return findings

    def _saved(self, old: bytes, new: bytes) -> bytes:
        # A store that takes no writes can still be searched.
        with suppress(StoreAway):
            self._store.run(_SAVE, [self._keys.watch(), self._keys.timeline(self._log)], [old, new])
        return new

    def _entries(self, start: int, past: int, size: int) -> list[bytes]:
        topic = self._keys.topic(self._log, ALL)
        entries: list[bytes] = self._store.run(WINDOW, [topic], [start, past, size, "oldest"])[1]
        return entries

    def _times(self, entries: list[bytes]) -> dict[int, int]:
        if not entries:
            return {}
        receipts = [each[SEQUENCE_DIGITS:] for each in entries]
        found = zip(entries, self._store.call("HMGET", self._keys.events(self._log), *receipts), strict=True)
        return {_sequence(entry): decode_event(body).time for entry, body in found if body}


def _sequence(entry: bytes) -> int:
    return int(entry[:SEQUENCE_DIGITS])


def _note(findings: _Findings, sequence: int, time: int) -> None:
    stretches, late_seconds = findings.late, time_of(sequence) - time
    current = stretches[-1] if stretches and stretches[-1].last == findings.read_to else None
    findings.read_to = sequence
    if current and late_seconds > 0 and time >= current.last_time - _SLACK_SECONDS:
        current.last, current.last_time = sequence, max(time, current.last_time)
    elif late_seconds > _SLACK_SECONDS:
        stretches.append(_Late(sequence, sequence, time, time))
        if len(stretches) > _MOST_STRETCHES:
            # Two servers whose clocks disagree make one at every turn. The smallest error matters least.
            stretches.remove(min(stretches, key=lambda each: time_of(each.first) - each.first_time))
