"""An owner's file: a whole ruleset, or house rules to lay over a shipped one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hudserver.rules.loading import InvalidRuleset, shipped_data, shipped_ids
from hudserver.rules.mistake_text import described, joined
from hudserver.rules.names import key_of, listed
from hudserver.rules.schema import Reader
from hudserver.rules.toml_file import copied, read_toml

MOST_REMOVALS = 1_000


@dataclass(frozen=True)
class RulesetFile:
    """`data` can be stored as JSON, and still holds `remove`. `cases` are the `[[case]]` tables, unchecked."""

    extends: str | None
    data: dict[str, Any]
    cases: list[Any]


def read_ruleset_file(source: bytes | str) -> RulesetFile:
    reader = Reader({})
    file = sound_part(source, reader)
    if reader.mistakes:
        raise InvalidRuleset(reader.mistakes)
    return file


def resolved(extends: str | None, data: dict[str, Any]) -> dict[str, Any]:
    """The whole ruleset's data, ready to build. It shares nothing with `data` or the shipped ruleset."""
    reader = Reader({})
    whole = laid_over(extends, data, reader)
    if reader.mistakes:
        raise InvalidRuleset(reader.mistakes)
    return whole


def sound_part(source: bytes | str, reader: Reader) -> RulesetFile:
    """As `read_ruleset_file`, but a mistake that leaves the rest worth checking is only noted."""
    data = _respelt(_storable(read_toml(source), "", reader), "", reader)
    # A community's rulings are laid over this table by their exact keys.
    if isinstance(data.get("settings"), dict):
        data["settings"] = _respelt(data["settings"], "settings", reader)
    cases = data.pop("case", [])
    if not isinstance(cases, list):
        reader.note("case", "Start each case with [[case]], in double brackets.")
        cases = []
    if "extends" in data:
        return RulesetFile(_shipped_id(data.pop("extends"), reader), data, cases)
    if "name" not in data:
        _require_own_game(data, reader)
    return RulesetFile(None, data, cases)


def laid_over(extends: str | None, data: dict[str, Any], reader: Reader) -> dict[str, Any]:
    """As `resolved`, with mistakes noted. Removals come first, so a file can replace a table outright."""
    own = {key: value for key, value in data.items() if key != "remove"}
    if extends is None:
        if "remove" in data:
            reader.note("remove", "Only a file that extends a shipped ruleset can remove things from it.")
        return copied(own)
    whole = copied(shipped_data(_shipped_id(extends, reader)))
    paths = data.get("remove", [])
    paths = reader.read(list[str], [paths] if isinstance(paths, str) else paths, "remove") or []
    if len(paths) > MOST_REMOVALS:
        reader.note("remove", f"This has too many entries: {len(paths):,}. The most is {MOST_REMOVALS:,}.")
    for path in paths[:MOST_REMOVALS]:
        # Looked up in the shipped data, so that removing a table and also a part of it is no mistake.
        if problem := _remove(shipped_data(_shipped_id(extends, reader)), path, reader, for_real=False):
            reader.note("remove", problem)
        else:
            _remove(whole, path, reader, for_real=True)
    _merge(whole, own, "", reader)
    return whole


def _shipped_id(typed: object, reader: Reader) -> str:
    games = shipped_ids()
    if isinstance(typed, str):
        if key_of(typed) in games:
            return key_of(typed)
        for game in games:
            if key_of(typed) == key_of(shipped_data(game)["name"]):
                return game
    hint = reader.suggestion(str(typed), games) or f" Choose {listed(map(described, games), 'or')}."
    reader.note("extends", f"{described(typed)} is not a shipped ruleset.{hint}")
    raise InvalidRuleset(reader.mistakes)


def _require_own_game(data: dict[str, Any], reader: Reader) -> None:
    """House rules that lack their first line would otherwise be told of every name that they use."""
    if "groups" in data and "values" in data:
        return
    games = listed(map(described, shipped_ids()), "or")
    reader.note(
        "extends",
        f"This is missing. For house rules, put extends = {games} above the first [heading]. "
        'For a game of your own, put name = "..." there.',
    )
    raise InvalidRuleset(reader.mistakes)


def _storable(value: Any, path: str, reader: Reader) -> Any:
    """The value without the dates and endless numbers that TOML can hold and JSON cannot."""
    if isinstance(value, dict):
        inner = {key: _storable(item, joined(path, key), reader) for key, item in value.items()}
        return {key: item for key, item in inner.items() if item is not None}
    if isinstance(value, list):
        items = (_storable(item, f"{path}[{at}]", reader) for at, item in enumerate(value))
        return [item for item in items if item is not None]
    if isinstance(value, float) and not math.isfinite(value):
        reader.note(path, f"This must be an ordinary number, not {value}.")
    elif isinstance(value, str | int | float):
        return value
    else:
        reader.note(path, "This reads as a date or time. If it is text, put it in quotes.")
    return None


def _distinct(table: dict[str, Any], path: str, reader: Reader) -> Iterator[tuple[str, str, Any]]:
    """Each entry's key, its spelling in the file, and its value."""
    spellings: dict[str, str] = {}
    for written, value in table.items():
        key = key_of(written)
        if (first := spellings.setdefault(key, written)) == written:
            yield key, written, value
        else:
            reader.note(joined(path, written), f"This is the same key as {described(first)}. Keep only one.")


def _respelt(table: dict[str, Any], path: str, reader: Reader) -> dict[str, Any]:
    return {key: value for key, _, value in _distinct(table, path, reader)}


def _merge(base: dict[str, Any], own: dict[str, Any], path: str, reader: Reader) -> None:
    shipped = {key_of(key): key for key in base}
    for key, written, value in _distinct(own, path, reader):
        place = shipped.get(key, written)
        if isinstance(value, dict) and isinstance(base.get(place), dict):
            _merge(base[place], value, joined(path, place), reader)
        elif isinstance(base.get(place), dict) and not path.startswith("mechanics."):
            # The shipped table stays, or everything that names it would be reported too.
            example = next(iter(base[place]), "key")
            reader.note(
                joined(path, place),
                f"This must be a table, not {described(value)}. Name a part, as in {place}.{example}.",
            )
        else:
            base[place] = copied(value)


def _entries(holder: object) -> dict[str, Any]:
    """A table's keys, or the positions in a list of its words and labelled tables, by name."""
    if isinstance(holder, dict):
        return {key_of(key): key for key in holder}
    if isinstance(holder, list):
        names = (item.get("label") if isinstance(item, dict) else item for item in holder)
        return {key_of(name): at for at, name in enumerate(names) if isinstance(name, str)}
    return {}


def _remove(data: dict[str, Any], path: str, reader: Reader, *, for_real: bool) -> str | None:
    """Why the path names nothing, if it does not."""
    holder: Any = data
    parts = path.split(".")
    for depth, part in enumerate(parts, 1):
        entries = _entries(holder)
        if (place := entries.get(key_of(part))) is None:
            hint = reader.suggestion(part, entries)
            if depth == 1 and not hint:
                hint = ' Give its table too, as in "items.NAME".'
            return f"There is no {described('.'.join(parts[:depth]))} to remove.{hint}"
        if for_real and depth == len(parts):
            del holder[place]
        else:
            holder = holder[place]
    return None
