"""Checking a backup file, and bringing back a whole server or one community from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import BinaryIO

import msgspec

from hudserver.errors import AlreadyExists, NotFound, Refusal
from hudserver.loader import load
from hudserver.rules.names import listed
from hudserver.services.access.api_tokens import TOKENS
from hudserver.services.codes import new_secret
from hudserver.services.documents import COMMUNITY, REVISION, REVISION_ENTRY
from hudserver.services.hosting.survey import survey
from hudserver.services.records.backups import OWN_RECORD, SITE, Watcher, is_backup_only, watched
from hudserver.services.server import COMMUNITY_NAME, Server
from hudserver.store import archive, events, keys
from hudserver.store.archive import Damaged
from hudserver.store.documents import KINDS, Kind, NewerFormat
from hudserver.store.keys import Keys
from hudserver.store.records import Content, Document, Events, Header, Section
from hudserver.store.refill import Refill, is_closed, stored_form
from hudserver.store.scanning import key_batches

# All that a community holds until somebody does something in it.
_FOUNDING = {OWN_RECORD, f"doc:{REVISION.name}:1", f"doc:{REVISION_ENTRY.name}:1"}


class HoldsData(AlreadyExists):
    def __init__(self, community_ids: list[str]) -> None:
        super().__init__(
            f"This store already holds data, in {listed(community_ids, 'and')}. Nothing was changed."
        )


@dataclass(frozen=True)
class Backup:
    """A file that has been read to its end and found sound."""

    file: BinaryIO
    header: Header
    communities: list[str]


def every_kind() -> Mapping[str, Kind[object]]:
    """A kind is known only once the module that declares it has been imported."""
    load("service")
    return KINDS


def checked(file: BinaryIO, watcher: Watcher) -> Backup:
    header, records = archive.unpacked(file)
    kinds, founded = every_kind(), dict[str, bool]()
    community, newer = None, None
    for record in watched(records, watcher):
        if isinstance(record, Section):
            community = record.community
            if community in founded or not (community == SITE or COMMUNITY_NAME.fullmatch(community)):
                raise Damaged("a community's id is wrong")
            founded[community] = community == SITE
        elif community is None or Keys(community).prefix + record.name == Keys(community).watch():
            raise Damaged("a record is out of place")
        else:
            newer = newer or _too_new(record, kinds)
            founded[community] |= isinstance(record, Document) and record.name == OWN_RECORD
    # Only now is it certain that a high format number is not just damage.
    if newer:
        raise newer
    if not all(founded.values()):
        raise Damaged("a community lacks its own record")
    return Backup(file, header, [each for each in founded if each != SITE])


def _too_new(record: Content, kinds: Mapping[str, Kind[object]]) -> NewerFormat | None:
    if isinstance(record, Document) and (kind := kinds.get(record.kind)) and record.format > kind.format:
        return NewerFormat(f"backup's {kind.name}", record.format, kind.format)
    if isinstance(record, Events):
        newest = max((body[0] for body in record.events.values()), default=0)
        if newest > events.FORMAT:
            return NewerFormat("backup's event", newest, events.FORMAT)
    return None


def whole_server(server: Server, backup: Backup, watcher: Watcher, *, replace: bool, first: str) -> None:
    """Makes the store what the backup holds. `first` is the community that a new server makes by itself."""
    if not backup.header.whole:
        raise Refusal("This is one community's export, not a whole backup. Use `community import` for it.")
    store, kept = server.store, [*backup.communities, SITE]
    dropped = [each for each in survey(store) if each not in kept]
    refills = _taken(server, [*kept, *dropped], replace, first)
    _fill(backup, {each: refills[each] for each in kept}, watcher)
    if backup.header.operator_digest:
        store.set_operator_digest(backup.header.operator_digest, replace=True)
    for community, refill in refills.items():
        refill.open()
        if community in dropped:
            store.call("SREM", keys.COMMUNITIES, community)


def chosen_from(backup: Backup, community: str | None) -> str:
    if community is None and len(backup.communities) == 1:
        return backup.communities[0]
    if community is None or community not in backup.communities:
        held = listed(backup.communities, "and") if backup.communities else "no community"
        raise NotFound(f"This file holds {held}. Name the one to import with --community.")
    return community


def one_community(
    server: Server, backup: Backup, source: str, target: str, watcher: Watcher, *, replace: bool, first: str
) -> None:
    """Leaves every other community, and the operator's token, as they are."""
    if not COMMUNITY_NAME.fullmatch(target):
        raise Refusal("A community's id is 1-40 lower-case letters, digits, hyphens or underscores.")
    refill = _taken(server, [target], replace, first)[target]
    _fill(backup, {source: refill}, watcher, new_id=None if target == source else target)
    refill.open()


def _taken(server: Server, community_ids: list[str], replace: bool, first: str) -> dict[str, Refill]:
    """The communities, closed to play and emptied. One that is closed already was given up to a restore."""
    store = server.store
    guarded = (
        [] if replace else [each for each in community_ids if each != SITE and not is_closed(store, each)]
    )
    if used := _in_use(server, guarded, first):
        raise HoldsData(used)
    refills = {each: Refill(store, each, server.clock) for each in community_ids}
    fresh = [each for each in community_ids if not is_closed(store, each)]
    for community, refill in refills.items():
        if community != SITE:
            store.claim_community_id(community)
        refill.close()
    # Check again: somebody may have played between the first check and the closing.
    if used := _in_use(server, guarded, first):
        for community in fresh:
            refills[community].open()
        raise HoldsData(used)
    for refill in refills.values():
        refill.empty()
    return refills


def _in_use(server: Server, community_ids: list[str], first: str) -> list[str]:
    def has_data(community: str) -> bool:
        given = _FOUNDING if community == first else set()
        return any(key_batches(server.store, Keys(community), lambda name: name not in given))

    return [each for each in community_ids if has_data(each)]


def _fill(backup: Backup, refills: Mapping[str, Refill], watcher: Watcher, new_id: str | None = None) -> None:
    refill = None
    for record in watched(archive.unpacked(backup.file)[1], watcher):
        if isinstance(record, Section):
            if refill:
                refill.flush()
            refill = refills.get(record.community)
        elif refill:
            for each in _renamed(record, new_id) if new_id else [record]:
                refill.add(each)
    if refill:
        refill.flush()


def _renamed(record: Content, new_id: str) -> Iterator[Content]:
    """An API token names its community. With the same keys, one's requests could be replayed at the other."""
    if isinstance(record, Document) and record.name == OWN_RECORD:
        community = COMMUNITY.decode(stored_form(record))
        community.id, community.hud_secret, community.old_secrets = new_id, new_secret(), []
        community.own_key_seed = community.own_key_seed and new_secret()
        yield Document(COMMUNITY.format, msgspec.Raw(msgspec.json.encode(community)), name=record.name)
    elif not (isinstance(record, Document) and record.kind == TOKENS.name) and not is_backup_only(record):
        yield record
