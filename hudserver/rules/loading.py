"""From a ruleset's plain data to a `Ruleset`, or to a list of all its mistakes."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from hudserver.errors import Refusal
from hudserver.rules.consistency import inconsistencies
from hudserver.rules.mechanics import registry
from hudserver.rules.names import did_you_mean, key_of, listed
from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.rules.schema import Mistake, Reader
from hudserver.rules.spec import RulesetSpec
from hudserver.rules.toml_file import merged, read_toml
from hudserver.shipped import RULESETS_DIR


class InvalidRuleset(Refusal):
    def __init__(self, mistakes: list[Mistake]) -> None:
        super().__init__("\n".join(str(mistake) for mistake in mistakes), field="ruleset")
        self.mistakes = mistakes


def shipped_ids() -> list[str]:
    return sorted(path.parent.name for path in RULESETS_DIR.glob("*/ruleset.toml"))


@cache
def shipped_data(ruleset_id: str) -> dict[str, Any]:
    """Shared between callers, so not to be changed."""
    if ruleset_id not in shipped_ids():
        raise Refusal(f"There is no such ruleset. Choose {listed(shipped_ids(), 'or')}.", field="ruleset")
    data: dict[str, Any] = {}
    for path in sorted((RULESETS_DIR / ruleset_id).glob("ruleset*.toml"), reverse=True):
        data = merged(data, read_toml(path.read_bytes()))
    return data


def build(data: dict[str, Any]) -> Ruleset:
    reader = Reader(_names(data))
    spec = reader.read(RulesetSpec, data, "")
    if spec is None:
        raise InvalidRuleset(reader.mistakes)
    mechanics = []
    for key, table in spec.mechanics.items():
        if key not in registry():
            reader.note(
                f"mechanics.{key}", f"There is no such mechanic.{did_you_mean(key, list(registry()))}"
            )
        elif (mechanic := reader.read(registry()[key], table, f"mechanics.{key}")) is not None:
            mechanics.append(mechanic)
    rules = Ruleset(spec, mechanics, data)
    if mistakes := reader.mistakes + inconsistencies(rules, whole=not reader.mistakes):
        raise InvalidRuleset(mistakes)
    return rules


class _Names(dict[str, Collection[str]]):
    def __missing__(self, table: str) -> Collection[str]:
        return ()


def _tables(data: object) -> dict[str, Mapping[str, Any]]:
    return {key_of(k): v for k, v in data.items() if isinstance(v, dict)} if isinstance(data, dict) else {}


def _names(data: dict[str, Any]) -> _Names:
    """What a `Ref` can name: the keys of each top-level table, and of each `<mechanic>.<table>`."""
    tables = _tables(data)
    for mechanic, fields in _tables(tables.get("mechanics")).items():
        tables |= {f"{mechanic}.{field}": table for field, table in _tables(fields).items()}
    names = _Names({name: {key_of(key) for key in table} for name, table in tables.items()})
    names["values"] = {*names["values"], *names["pools"], *(maximum_of(pool) for pool in names["pools"])}
    return names
