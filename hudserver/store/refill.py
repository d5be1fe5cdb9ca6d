"""Putting a backup's records into one community, which takes no commit until it is opened again."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from hudserver.errors import Refusal
from hudserver.store.documents import versioned
from hudserver.store.keys import Keys
from hudserver.store.records import Content, Document, Events, Gone, Index, Messages, Tally, Topic, Value
from hudserver.store.scanning import key_batches
from hudserver.store.store import Argument, Script, Store

_WRITE = Script("refill.lua")
# Even, so that pairs stay together, and well under the 8,000 that Lua can pass to one command.
_MOST_ARGUMENTS = 2000
_MOST_BYTES = 500_000


def is_closed(store: Store, community: str) -> bool:
    """Whether a restore of it is running or was cut short."""
    return bool(store.call("TYPE", Keys(community).watch()) == b"string")


class Refill:
    def __init__(self, store: Store, community: str, clock: Callable[[], float]) -> None:
        self._store = store
        self._keys = Keys(community)
        self._clock = clock
        self._token = os.urandom(8).hex()
        self._names: list[str] = []
        self._arguments: list[Argument] = []
        self._bytes = 0

    def close(self) -> None:
        """With no expiry, so that a restore that is cut short leaves it closed. A later restore takes over."""
        self._store.call("SET", self._keys.watch(), self._token)

    def empty(self) -> None:
        for batch in key_batches(self._store, self._keys, lambda _: True):
            for key in batch:
                self._queue("UNLINK", key)
        self.flush()

    def add(self, record: Content) -> None:
        key = self._keys.prefix + record.name
        for command, arguments in _commands(record):
            if arguments is None:
                self._queue(command, key)
            for start in range(0, len(arguments or ()), _MOST_ARGUMENTS):
                self._queue(command, key, (arguments or ())[start : start + _MOST_ARGUMENTS])
        if record.expires_ms:
            # One whose time has passed is deleted by this.
            self._queue("PEXPIRE", key, [record.expires_ms - int(self._clock() * 1000)])

    def open(self) -> None:
        self._queue("DEL", self._keys.watch())
        self.flush()

    def flush(self) -> None:
        names, arguments = [self._keys.watch(), *self._names], [self._token, *self._arguments]
        self._names, self._arguments, self._bytes = [], [], 0
        if len(names) > 1 and not self._store.run(_WRITE, names, arguments):
            raise Refusal(f"Another restore has taken over {self._keys.community}, so this one has stopped.")

    def _queue(self, command: str, key: str, arguments: Sequence[Argument] = ()) -> None:
        if len(self._arguments) >= _MOST_ARGUMENTS or self._bytes >= _MOST_BYTES:
            self.flush()
        self._names.append(key)
        self._arguments += [command, len(arguments), *arguments]
        self._bytes += sum(len(each) for each in arguments if isinstance(each, bytes))


def stored_form(document: Document) -> bytes:
    """With a new version, so that no action that began before the restore can commit after it."""
    return versioned(b"%03d%b" % (document.format, bytes(document.body)))


def _commands(record: Content) -> Iterator[tuple[str, Sequence[Argument] | None]]:
    """None stands for a command that takes no arguments. One whose list is empty is left out."""
    match record:
        case Document():
            yield "SET", [stored_form(record)]
        case Value():
            yield "SET", [record.value]
        case Gone():
            yield "UNLINK", None
        case Messages():
            yield "UNLINK", None
            yield "RPUSH", record.messages
        case Index():
            yield "ZADD", [part for member in record.members for part in ("0", member)]
            yield "ZREM", record.removed
        case Tally():
            yield "HSET", [part for field, count in record.counts.items() for part in (field, str(count))]
        case Topic():
            # A scan can give a key twice, and then so does the file.
            if not record.continues:
                yield "UNLINK", None
            yield "RPUSH", record.entries
        case Events():
            pairs: Iterator[tuple[Argument, Argument]] = iter(record.events.items())
            yield "HSET", list(chain.from_iterable(pairs))
