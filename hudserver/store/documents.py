"""How a document is stored: a version token, a format number, then JSON."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

import msgspec

from hudserver.errors import Refusal

T = TypeVar("T")

# The token is random rather than counted, so that no cached copy looks current after a restore or failover.
VERSION_BYTES = 16
_HEADER_BYTES = VERSION_BYTES + 3

Upgrade = Callable[[dict[str, Any]], dict[str, Any]]
IndexEntry = tuple[str, str]

KINDS: dict[str, "Kind[Any]"] = {}


class NewerFormat(Refusal):
    def __init__(self, what: str, found: int, known: int) -> None:
        super().__init__(
            f"This {what} was saved by a newer hudserver (format {found}; this one reads up to {known}). "
            "Upgrade the server."
        )


class Kind(Generic[T]):
    """One kind of document.

    `indexes` names the (index, member) pairs that a document belongs in; commits keep them in step.
    `upgrades[n]` turns format n + 1 into the next. `ttl_seconds` counts from the last write; 0 is for good.
    `extra_seconds` gives one document longer than that.
    `backup_only` is for a key to another service: it is left out of a community's export, and of a renamed copy.
    """

    def __init__(
        self,
        name: str,
        shape: type[T],
        *,
        indexes: Callable[[T], Iterable[IndexEntry]] = lambda _: (),
        upgrades: Sequence[Upgrade] = (),
        ttl_seconds: int = 0,
        extra_seconds: Callable[[T], int] = lambda _: 0,
        backup_only: bool = False,
    ) -> None:
        if name in KINDS:
            raise ValueError(f"The document kind {name} is declared twice.")
        self.name = name
        self.shape = shape
        self.indexes = indexes
        self.upgrades = upgrades
        self.format = len(upgrades) + 1
        self.ttl_seconds = ttl_seconds
        self.extra_seconds = extra_seconds
        self.backup_only = backup_only
        self._decoder = msgspec.json.Decoder(shape)
        KINDS[name] = self

    def decode(self, stored: bytes) -> T:
        found = int(stored[VERSION_BYTES:_HEADER_BYTES])
        if found == self.format:
            return self._decoder.decode(stored[_HEADER_BYTES:])
        if found > self.format:
            raise NewerFormat(self.name, found, self.format)
        data = msgspec.json.decode(stored[_HEADER_BYTES:])
        for upgrade in self.upgrades[found - 1 :]:
            data = upgrade(data)
        return msgspec.convert(data, self.shape)

    def encode(self, document: T) -> bytes:
        """The stored form without its version token."""
        return b"%03d%b" % (self.format, msgspec.json.encode(document))


def versioned(body: bytes) -> bytes:
    return os.urandom(VERSION_BYTES // 2).hex().encode() + body
