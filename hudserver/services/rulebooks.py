"""The rules that a community plays by, built once per process for each revision and set of rulings."""

from hudserver.rules.loading import build, shipped_data
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.toml_file import merged
from hudserver.services.documents import REVISION, RevisionRef
from hudserver.services.settings import Settings
from hudserver.store.transaction import Transaction

MOST_KEPT = 32

_built: dict[tuple[object, ...], Ruleset] = {}


def rules_for(tx: Transaction, revision: RevisionRef, settings: Settings) -> Ruleset:
    identity = revision.ruleset, revision.digest, settings.criticals, settings.pass_on_equal
    rules = _built.get(identity)
    if rules is None:
        if revision.digest:
            own = tx.need(REVISION, str(revision.number))
            data = merged(shipped_data(own.extends), own.data) if own.extends else own.data
        else:
            data = shipped_data(revision.ruleset)
        rules = build(merged(data, {"settings": settings.rulings()}))
        if len(_built) >= MOST_KEPT:
            _built.clear()
        _built[identity] = rules
    return rules
