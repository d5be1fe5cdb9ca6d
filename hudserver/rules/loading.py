"""From a ruleset's plain data to a `Ruleset`, or to a list of all its mistakes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import msgspec

from hudserver.errors import Refusal
from hudserver.rules.consistency import inconsistencies
from hudserver.rules.mechanic import Mechanic, owned_tables, registry
from hudserver.rules.mistake_text import joined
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


def rebuild(data: dict[str, Any]) -> Ruleset:
    """For data that `build` has accepted before. It leaves out the checks, which are most of the work."""
    return _read(data, Reader(_names(data)))


def _read(data: dict[str, Any], reader: Reader) -> Ruleset:
    file_spec = _file_spec(tuple(owned_tables()))
    spec = reader.read(file_spec, data, "")
    if spec is None:
        rest = {key: value for key, value in data.items() if key_of(key) != "name"}
        spec = Reader(reader.known).read(file_spec, rest | {"name": _UNNAMED}) or RulesetSpec(name=_UNNAMED)
    switched_on = {key: spec.mechanics.get(key, {}) for key in _switched_on(data, spec.mechanics)}
    read = (_mechanic(key, table, data, reader) for key, table in switched_on.items())
    return Ruleset(spec, [each for each in read if each is not None], data)


def _switched_on(data: dict[str, Any], written: Collection[str]) -> list[str]:
    """The keys of a ruleset's mechanics, given those that it has a heading for."""
    headings = set(map(key_of, data))
    owners = [owner for table, owner in owned_tables().items() if table in headings]
    standard = [key for key, kind in registry().items() if kind.always_on]
    return list(dict.fromkeys((*standard, *written, *owners)))


def examine(data: dict[str, Any]) -> Examined:
    names = _names(data)
    reader = Reader(names)
    rules = _read(data, reader)
    spec, mechanics = rules.spec, rules.mechanics
    kept = {table: getattr(spec, table) for table in _NAMED_TABLES} | {"values": rules.values}
    kept |= dict.fromkeys(owned_tables(), ())
    for each in mechanics:
        fields = zip(each.__struct_encode_fields__, msgspec.structs.astuple(each), strict=True)
        kept |= {table: entries for table, entries in fields if table in each.tables}
    intact = (
        not reader.overflowed
        and len(mechanics) == len(_switched_on(data, names["mechanics"]))
        and all(len(entries) == len(names[table]) for table, entries in kept.items())
    )
    mistakes = reader.mistakes + inconsistencies(rules, reader, intact=intact)
    if reader.overflowed or len(mistakes) > MAX_MISTAKES:
        mistakes[MAX_MISTAKES:] = [Mistake("", f"There are more mistakes than these {MAX_MISTAKES}.")]
    return Examined(rules, mistakes, intact)


@cache
def _file_spec(owned: tuple[str, ...]) -> type[msgspec.Struct]:
    """What a file may say at its top level. Mechanics read the tables that they own."""
    fields = [(table, Any, None) for table in owned]
    return msgspec.defstruct("RulesetSpec", fields, bases=(RulesetSpec,), kw_only=True)


def _mechanic(key: str, table: Any, data: dict[str, Any], reader: Reader) -> Mechanic | None:
    path = f"mechanics.{key}"
    if (kind := registry().get(key)) is None:
        hint = reader.suggestion(key, registry()) or f" Choose from {listed(sorted(registry()))}."
        reader.note(path, f"There is no such mechanic.{hint}")
        return None
    if isinstance(table, dict):
        for written in table:
            if (name := key_of(written)) in kind.tables:
                reader.note(joined(path, written), f"This has a heading of its own. Write [{name}.NAME].")
        table = {written: item for written, item in table.items() if key_of(written) not in kind.tables}
    apart = {key_of(name): (name, item) for name, item in data.items() if key_of(name) in kind.tables}
    mechanic: Mechanic | None = reader.read_split(kind, table, path, apart)
    return mechanic


class _Names(dict[str, Collection[str]]):
    def __missing__(self, table: str) -> Collection[str]:
        return ()


def _tables(data: object) -> dict[str, Mapping[str, Any]]:
    return {key_of(k): v for k, v in data.items() if isinstance(v, dict)} if isinstance(data, dict) else {}


def _names(data: dict[str, Any]) -> _Names:
    """What a `Ref` can name: the keys of each top-level table, and of each `<mechanic>.<table>`."""
    tables = _tables(data)
    # A misspelt heading is one mistake, not one for each use of what stands under it.
    headings = {*RulesetSpec.__struct_fields__, *owned_tables()}
    for written in [key for key in tables if key not in headings][:MAX_MISTAKES]:
        for meant in nearest(written, [*_NAMED_TABLES, *owned_tables()], 1):
            tables[meant] = {**tables.get(meant, {}), **tables[written]}
    for mechanic, fields in _tables(tables.get("mechanics")).items():
        tables |= {f"{mechanic}.{field}": table for field, table in _tables(fields).items()}
    names = _Names({name: {key_of(key) for key in table} for name, table in tables.items()})
    names["values"] = {*names["values"], *names["pools"], *(maximum_of(pool) for pool in names["pools"])}
    return names
