"""Changing an owner's file so that it gives other rules, while its notes and layout stay."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import tomli_w
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from hudserver.rules.loading import shipped_data
from hudserver.rules.names import spelling
from hudserver.rules.ruleset_file import read_ruleset_file, resolved
from hudserver.rules.toml_file import BadToml, as_strict_toml, notes_in, read_toml

_Table = dict[str, Any]


def whole_rules(source: str) -> _Table:
    """The file laid over the game that it extends. The rules themselves are not checked."""
    file = read_ruleset_file(source)
    return resolved(file.extends, file.data)


def rewritten(source: str, wanted: _Table) -> str:
    """`wanted` is what `whole_rules` is to give. Only what differs is written."""
    whole, extends = whole_rules(source), read_ruleset_file(source).extends
    if same(whole, wanted):
        return source
    own = read_toml(source)
    removals = _patch(own, whole, wanted, shipped_data(extends) if extends else {}, "")
    if removals:
        earlier = own.get(name := spelling(own, "remove"), [])
        own[name] = list(dict.fromkeys([*([earlier] if isinstance(earlier, str) else earlier), *removals]))
    text = _edited_in_place(source, own) or tomli_w.dumps(own)
    # The notes of a table that was removed may be about the next one.
    lost = Counter(notes_in(source)) - Counter(notes_in(text))
    return "\n".join([text.rstrip("\n"), "", *lost.elements(), ""]) if lost else text


def same(old: object, new: object) -> bool:
    """Equal, and in the same order. A table's order is that of its menu, or of its part of the sheet."""
    return old == new and not list(_reordered_tables(old, new))


def is_reordered(old: object, new: object) -> bool:
    """Whether a table's order differs by more than entries that were removed, or added at its end."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return False
    return list(new) != [key for key in old | new if key in new]


def _reordered_tables(old: object, new: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(old, dict) and isinstance(new, dict):
        if is_reordered(old, new):
            yield path
        for key in old.keys() & new.keys():
            yield from _reordered_tables(old[key], new[key], (*path, key))


def _patch(own: _Table, old: _Table, new: _Table, shipped: object, path: str) -> list[str]:
    """Gives the paths that must be removed from the shipped game."""
    base, removals = shipped if isinstance(shipped, dict) else {}, []
    for key in {**old, **new}:
        if same(old.get(key), new.get(key)):
            continue
        name, theirs = spelling(own, key), base.get(spelling(base, key))
        if key not in new:
            own.pop(name, None)
            removals += [] if theirs is None else [path + key]
        elif is_reordered(old.get(key), new[key]):
            # Entries laid over a shipped table keep its order, so the table is replaced whole.
            own[name] = new[key]
            removals += [] if theirs is None else [path + key]
        elif isinstance(old.get(key), dict) and isinstance(new[key], dict):
            removals += _patch(own.setdefault(name, {}), old[key], new[key], theirs, f"{path}{key}.")
        else:
            own[name] = new[key]
    return removals


def _edited_in_place(source: str, own: _Table) -> str | None:
    """None for the rare layout that tomlkit cannot edit, such as some mixes of dotted keys and headings."""
    with suppress(TOMLKitError, BadToml, ValueError, LookupError):
        document = tomlkit.parse(as_strict_toml(source))
        _follow(document, before := read_toml(source), own)
        after = read_toml(text := tomlkit.dumps(document))
        if after == own and set(_reordered_tables(before, own)).isdisjoint(_reordered_tables(after, own)):
            return text
    return None


def _follow(written: Any, old: Any, new: Any) -> None:
    if isinstance(new, dict):
        for key in old.keys() - new.keys():
            del written[key]
    for key, value in new.items() if isinstance(new, dict) else enumerate(new):
        was = old.get(key) if isinstance(old, dict) else old[key]
        if same(was, value):
            continue
        same_length = isinstance(was, list) and isinstance(value, list) and len(was) == len(value)
        if same_length or (isinstance(was, dict) and isinstance(value, dict)):
            _follow(written[key], was, value)
        elif isinstance(written, InlineTable):
            written[str(key)] = _on_one_line(value)
        else:
            written[key] = value
    if is_reordered(old, new):
        written.update({key: written.pop(key) for key in new})


def _on_one_line(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _on_one_line(inner) for key, inner in value.items()})
    return table
