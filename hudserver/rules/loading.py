"""From a ruleset's plain data to a `Ruleset`, or to a list of all its mistakes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from hudserver.errors import Refusal
from hudserver.rules.consistency import inconsistencies
from hudserver.rules.mechanic import registry
from hudserver.rules.names import key_of, listed, nearest
from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.rules.schema import MAX_MISTAKES, Mistake, Reader
from hudserver.rules.spec import RulesetSpec
from hudserver.rules.toml_file import read_toml
from hudserver.shipped import RULESETS_DIR

_UNNAMED = "This ruleset"
_NAMED_TABLES = ("groups", "values", "pools", "tests", "races", "items", "damage_types")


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
    return read_toml((RULESETS_DIR / ruleset_id / "ruleset.toml").read_bytes())


def build(data: dict[str, Any]) -> Ruleset:
    found = examine(data)
    if found.mistakes:
        raise InvalidRuleset(found.mistakes)
    return found.rules


@dataclass(frozen=True)
class Examined:
    """With any mistake, `rules` is only the sound part, and is not to be played.

    `intact` is whether everything that can be named is still in it, so that every check could run.
    """

    rules: Ruleset
    mistakes: list[Mistake]
    intact: bool


def examine(data: dict[str, Any]) -> Examined:
    names = _names(data)
    reader = Reader(names)
    spec = reader.read(RulesetSpec, data, "")
    if spec is None:
        rest = {key: value for key, value in data.items() if key_of(key) != "name"}
        spec = Reader(names).read(RulesetSpec, rest | {"name": _UNNAMED}) or RulesetSpec(name=_UNNAMED)
    mechanics = []
    for key, table in spec.mechanics.items():
        if key not in registry():
            hint = reader.suggestion(key, registry()) or f" Choose from {listed(sorted(registry()))}."
            reader.note(f"mechanics.{key}", f"There is no such mechanic.{hint}")
        elif (mechanic := reader.read(registry()[key], table, f"mechanics.{key}")) is not None:
            mechanics.append(mechanic)
    rules = Ruleset(spec, mechanics, data)
    kept = {table: getattr(spec, table) for table in _NAMED_TABLES} | {"values": rules.values}
    intact = (
        not reader.overflowed
        and len(mechanics) == len(names["mechanics"])
        and all(len(entries) == len(names[table]) for table, entries in kept.items())
    )
    mistakes = reader.mistakes + inconsistencies(rules, reader, intact=intact)
    if reader.overflowed or len(mistakes) > MAX_MISTAKES:
        mistakes[MAX_MISTAKES:] = [Mistake("", f"There are more mistakes than these {MAX_MISTAKES}.")]
    return Examined(rules, mistakes, intact)


class _Names(dict[str, Collection[str]]):
    def __missing__(self, table: str) -> Collection[str]:
        return ()


def _tables(data: object) -> dict[str, Mapping[str, Any]]:
    return {key_of(k): v for k, v in data.items() if isinstance(v, dict)} if isinstance(data, dict) else {}


def _names(data: dict[str, Any]) -> _Names:
    """What a `Ref` can name: the keys of each top-level table, and of each `<mechanic>.<table>`."""
    tables = _tables(data)
    # A misspelt heading is one mistake, not one for each use of what stands under it.
    for written in [key for key in tables if key not in RulesetSpec.__struct_fields__][:MAX_MISTAKES]:
        for meant in nearest(written, _NAMED_TABLES, 1):
            tables[meant] = {**tables.get(meant, {}), **tables[written]}
    for mechanic, fields in _tables(tables.get("mechanics")).items():
        tables |= {f"{mechanic}.{field}": table for field, table in _tables(fields).items()}
    names = _Names({name: {key_of(key) for key in table} for name, table in tables.items()})
    names["values"] = {*names["values"], *names["pools"], *(maximum_of(pool) for pool in names["pools"])}
    return names
