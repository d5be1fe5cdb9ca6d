"""The rules that a community plays by, built once per process for each revision and set of rulings."""

from collections.abc import Mapping
from typing import Any

from hudserver.rules.adapting import Opening
from hudserver.rules.loading import build, shipped_data
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.ruleset_file import resolved
from hudserver.rules.toml_file import merged
from hudserver.services.codes import digest
from hudserver.services.documents import REVISION, Revision, RevisionRef
from hudserver.services.settings import Settings
from hudserver.store.transaction import Transaction

MOST_KEPT = 64

_built: dict[object, Ruleset] = {}


def rules_for(tx: Transaction, revision: RevisionRef, settings: Settings) -> Ruleset:
    identity = revision.ruleset, revision.digest, *settings.rulings().items()
    rules = _built.get(identity)
    if rules is None:
        own = tx.need(REVISION, str(revision.number)) if revision.digest else None
        rules = with_rulings(data_of(tx, own) if own else shipped_data(revision.ruleset), settings)
        # After a restore, this process's copy of a revision can be another's. The commit will notice.
        if own is None or own.digest in ("", revision.digest):
            _keep(identity, rules)
    return rules


def with_rulings(data: dict[str, Any], settings: Settings) -> Ruleset:
    """Kept by content, because one change of rules builds them to try, to apply and to play."""
    whole = merged(data, {"settings": settings.rulings()})
    identity = digest(repr(whole))
    return _built.get(identity) or _keep(identity, build(whole))


def _keep(identity: object, rules: Ruleset) -> Ruleset:
    if len(_built) >= MOST_KEPT:
        _built.clear()
    _built[identity] = rules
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
