"""The rules that a community plays by, built once per process for each revision and set of rulings."""

from collections.abc import Mapping
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

from hudserver.bounded import BoundedCache
from hudserver.rules.adapting import Opening
from hudserver.rules.loading import build, rebuild, shipped_data, shipped_ids
from hudserver.rules.ruleset import Ruleset, per_ruleset
from hudserver.rules.ruleset_file import resolved
from hudserver.rules.sharing import SharedTable, shared, tables_in
from hudserver.rules.toml_file import merged
from hudserver.services.documents import REVISION, Revision, RevisionRef
from hudserver.services.settings import Settings
from hudserver.store.transaction import Transaction

KEPT_BYTES = 30_000_000
MOST_REMEMBERED_AS_SOUND = 10_000

# What a ruleset in play takes in memory: for being one, for each value, and for each character of its own tables.
_BYTES_EACH, _BYTES_PER_VALUE, _BYTES_PER_CHARACTER = 20_000, 500, 20


@cache
def _shipped_tables() -> dict[bytes, SharedTable]:
    """These stay in memory whoever plays them, so they count against no community's rules."""
    tables = [shared(shipped_data(each)) for each in shipped_ids()]
    for table in tables:
        tables += tables_in(table)
    return {table.digest: table for table in tables}


def _own_characters(table: SharedTable) -> int:
    if table.digest in _shipped_tables():
        return 0
    return table.characters - sum(each.characters - _own_characters(each) for each in tables_in(table))


@per_ruleset
def _size_of(rules: Ruleset) -> int:
    own = _own_characters(shared(rules.data))
    return _BYTES_EACH + _BYTES_PER_VALUE * len(rules.values) + _BYTES_PER_CHARACTER * own


_in_play = BoundedCache[object, Ruleset](KEPT_BYTES, _size_of)
# These two go by the digest of a ruleset's whole data.
_by_content = WeakValueDictionary[bytes, Ruleset]()
_sound = BoundedCache[bytes, bool](MOST_REMEMBERED_AS_SOUND, lambda _: 1)


def rules_for(tx: Transaction, revision: RevisionRef, settings: Settings) -> Ruleset:
    identity = revision.ruleset, revision.digest, *settings.rulings().items()
    rules = _in_play.get(identity)
    if rules is None:
        own = tx.need(REVISION, str(revision.number)) if revision.digest else None
        rules = with_rulings(data_of(tx, own) if own else shipped_data(revision.ruleset), settings)
        # After a restore, this process's copy of a revision can be another's. The commit will notice.
        if own is None or own.digest in ("", revision.digest):
            _in_play.put(identity, rules)
    return rules


def with_rulings(data: dict[str, Any], settings: Settings) -> Ruleset:
    """The same content is checked once, though one change of rules builds it to try, to apply and to play."""
    whole = shared(data | merged({"settings": data.get("settings")}, {"settings": settings.rulings()}))
    rules = _by_content.get(whole.digest)
    if rules is None:
        rules = _by_content[whole.digest] = rebuild(whole) if _sound.get(whole.digest) else build(whole)
        _sound.put(whole.digest, True)
    return rules


def file_of(tx: Transaction, revision: Revision) -> Revision:
    """The revision that holds this one's file."""
    return tx.need(REVISION, str(revision.file_from)) if revision.file_from else revision


def file_data(file: Revision) -> dict[str, Any]:
    return resolved(file.extends, file.data) if file.extends else file.data


def data_of(tx: Transaction, revision: Revision) -> dict[str, Any]:
    """The whole ruleset with the GMs' items, and without the community's settings."""
    items = {kind: item for kind, item in revision.items.items() if kind not in revision.set_aside}
    return with_items(file_data(file_of(tx, revision)), items)


def with_items(data: dict[str, Any], items: Mapping[str, dict[str, Any] | None]) -> dict[str, Any]:
    if not items:
        return data
    catalogue = {**data.get("items", {}), **items}
    return data | {"items": {kind: item for kind, item in catalogue.items() if item is not None}}


def openings_of(tx: Transaction, revision: RevisionRef) -> list[Opening]:
    own = tx.get(REVISION, str(revision.number))
    return own.openings if own else []
