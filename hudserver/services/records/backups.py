"""Copying a whole server, or one community, into a backup file."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from hudserver.errors import Refusal, StoreAway
from hudserver.loader import load
from hudserver.services.actor import Actor
from hudserver.services.documents import COMMUNITY, COMMUNITY_ID
from hudserver.services.hosting import communities
from hudserver.services.hosting.survey import RecordLost, Standing, survey
from hudserver.services.server import Server
from hudserver.store import archive, keys
from hudserver.store.documents import KINDS
from hudserver.store.records import FORMAT, MAGIC, Document, Header, Record, Section
from hudserver.store.snapshot import Snapshot

# Where the pages' sessions are kept. It is copied like a community.
SITE = keys.SITE
OWN_RECORD = f"doc:{COMMUNITY.name}:{COMMUNITY_ID}"

# Is shown every record as it passes.
Watcher = Callable[[Record], None]


def whole_server(server: Server, watcher: Watcher, chosen: Iterable[str] | None = None) -> Iterator[bytes]:
    """Fails on a community that has lost its record. `chosen` is for a caller that has made a `survey`."""
    store = server.store
    if chosen is None:
        chosen = (each for each, standing in survey(store).items() if standing is not Standing.EMPTY)
    founded = list(chosen)
    if not founded:
        # A server always has a community, so this must be the wrong store. Its backup must not replace a good one.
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
    records = (each for each in _records(server, [community]) if not is_backup_only(each))
    return archive.packed(header, watched(records, watcher))


def is_backup_only(record: Record) -> bool:
    load("service")
    return isinstance(record, Document) and record.kind in KINDS and KINDS[record.kind].backup_only


def watched(records: Iterable[Record], watcher: Watcher) -> Iterator[Record]:
    for record in records:
        watcher(record)
        yield record


def _records(server: Server, community_ids: list[str]) -> Iterator[Record]:
    for community in community_ids:
        yield Section(community)
        founded = community == SITE
        for record in Snapshot(server.store, community, server.clock).records():
            if record.name == OWN_RECORD:
                founded = isinstance(record, Document)
            yield record
        # No restore would take the file.
        if not founded:
            raise RecordLost(community)
