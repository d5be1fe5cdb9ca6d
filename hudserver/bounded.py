"""A cache that holds a limited number of bytes."""

import random
from collections.abc import Callable
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")

# Making room goes through every entry, so it makes enough for many more.
_SHARE_KEPT = 0.95


class BoundedCache(Generic[K, V]):
    """Once full, it drops a few entries at random. It needs no lock, and finding an entry costs what a dict does.

    HUDs check in one after another, so the entry that has gone unused longest is the next to be needed.
    Dropping that one would make every look-up miss as soon as there was one entry too many.
    """

    def __init__(self, most_bytes: int, size_of: Callable[[V], int]) -> None:
        self._most_bytes = most_bytes
        self._size_of = size_of
        self._entries: dict[K, V] = {}
        # Entries that have been replaced or dropped still count, until room is next made.
        self._bytes = 0
        self.get = self._entries.get

    def __len__(self) -> int:
        return len(self._entries)

    def put(self, key: K, value: V) -> None:
        size = self._size_of(value)
        self._bytes += size
        if self._bytes > self._most_bytes:
            self._make_room(size)
        self._entries[key] = value

    def drop(self, key: K) -> None:
        self._entries.pop(key, None)

    def _make_room(self, wanted: int) -> None:
        # Other threads carry on meanwhile, and must not start on the same work.
        self._bytes = 0
        entries = self._entries.copy()
        keys, total = list(entries), wanted + sum(map(self._size_of, entries.values()))
        while keys and total > self._most_bytes * _SHARE_KEPT:
            key = keys.pop(random.randrange(len(keys)))
            total -= self._size_of(entries[key])
            self.drop(key)
        self._bytes += total
