"""What metrics and `doctor` ask of the store."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from hudserver.errors import StoreAway
from hudserver.services.codes import new_secret
from hudserver.services.documents import COMMUNITY, COMMUNITY_ID, EVERY_AVATAR, PENDING, ROSTER
from hudserver.services.server import Server
from hudserver.store import keys
from hudserver.store.disk import DiskFull, looks_full

PROBE_SECONDS = 60

_PROBE_NAME = re.compile("[0-9a-f]{64}")


@dataclass
class Census:
    communities: int = 0
    characters: int = 0
    pending: int = 0
    avatars: int = 0


@dataclass(frozen=True)
class Probe:
    name: str
    answer: str


def require_ready(server: Server) -> None:
    try:
        server.store.ping()
    except StoreAway as away:
        # A Redis that syncs every change stops when its disk is full, so it cannot say so itself.
        if server.data_dir and looks_full(server.data_dir):
            raise DiskFull from away
        raise


def census(server: Server) -> Census:
    """Reads no document, so one that cannot be read does not take the metrics with it."""
    found, call = Census(), server.store.call
    for community in map(keys.Keys, server.store.community_ids()):
        found.communities += call("EXISTS", community.document(COMMUNITY.name, COMMUNITY_ID))
        found.characters += call("ZCARD", community.index(ROSTER))
        found.pending += call("ZCARD", community.index(PENDING))
        found.avatars += call("ZCARD", community.index(EVERY_AVATAR))
    return found


def backup_age_seconds(server: Server) -> int | None:
    finished = server.store.call("GET", keys.LAST_BACKUP)
    return max(0, int(server.clock() - float(finished))) if finished else None


@contextmanager
def probing(server: Server) -> Iterator[Probe]:
    """Leaves a random answer in the store, which only a server on this very store can give back.

    A lasting identity would not do: a store restored from this one's backup would share it.
    """
    probe = Probe(new_secret(), new_secret())
    server.store.call("SETEX", keys.PROBE + probe.name, PROBE_SECONDS, probe.answer)
    try:
        yield probe
    finally:
        with suppress(StoreAway):
            server.store.call("DEL", keys.PROBE + probe.name)


def probe_answer(server: Server, name: str) -> str | None:
    stored = server.store.call("GET", keys.PROBE + name) if _PROBE_NAME.fullmatch(name) else None
    return stored.decode() if stored else None
