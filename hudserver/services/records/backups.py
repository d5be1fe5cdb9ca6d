"""Copying a whole server, or one community, into a backup file."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from hudserver.errors import Refusal, StoreAway
from hudserver.services.actor import Actor
from hudserver.services.documents import COMMUNITY, COMMUNITY_ID
from hudserver.services.hosting import communities
from hudserver.services.server import Server
from hudserver.store import archive, keys
from hudserver.store.keys import Keys
from hudserver.store.records import FORMAT, MAGIC, Header, Record, Section
from hudserver.store.refill import is_closed
from hudserver.store.snapshot import Snapshot

# Where the pages' sessions are kept. It is copied like a community.
SITE = "~site"

# Is shown every record as it passes.
Watcher = Callable[[Record], None]


def whole_server(server: Server, watcher: Watcher) -> Iterator[bytes]:
    store = server.store
    founded = [
        each
        for each in store.community_ids()
        if store.call("EXISTS", Keys(each).document(COMMUNITY.name, COMMUNITY_ID)) or is_closed(store, each)
    ]
    if not founded:
        # A server always has one, so this is the wrong store, and its copy must not take a good one's place.
        raise Refusal(
            "This store holds no community, so there is nothing to back up. "
            "Run this as the server's user, with the server's HUDSERVER_ settings."
        )
    header = Header(MAGIC, FORMAT, int(server.clock()), True, store.operator_digest())
    return archive.packed(header, watched(_records(server, [*founded, SITE]), watcher))


def note_finished(server: Server) -> None:
    # A full store must not make a good backup look like a failure.
    with suppress(StoreAway):
        server.store.call("SET", keys.LAST_BACKUP, int(server.clock()))


def one_community(
    server: Server, community: str, actor: Actor, watcher: Watcher = lambda _: None
) -> Iterator[bytes]:
    """For those who may see its HUD secret, which the file holds. Others are refused before any is read."""
    server.run(community, actor, communities.show)
    header = Header(MAGIC, FORMAT, int(server.clock()), False)
    return archive.packed(header, watched(_records(server, [community]), watcher))


def watched(records: Iterable[Record], watcher: Watcher) -> Iterator[Record]:
    for record in records:
        watcher(record)
        yield record


def _records(server: Server, community_ids: list[str]) -> Iterator[Record]:
    for community in community_ids:
        yield Section(community)
        yield from Snapshot(server.store, community, server.clock).records()
