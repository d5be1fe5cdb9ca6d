"""One copy in memory of each table, however many rulesets have it.

House rules leave most of a book as it is, so most of their tables, and what was read from them, exist already.
"""

import hashlib
from collections.abc import Hashable
from typing import Any
from weakref import WeakValueDictionary


class SharedTable(dict[str, Any]):
    """A table of a ruleset's data, which is never to be changed. It lasts as long as some ruleset has it.

    `readings` belongs to the `Reader`, which keeps there what it has made of the table.
    """

    __slots__ = ("__weakref__", "characters", "digest", "readings")

    characters: int
    digest: bytes
    readings: dict[Hashable, Any]

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is an ordinary table, which its owner may change."""
        return dict, (dict(self),)


_tables = WeakValueDictionary[bytes, SharedTable]()


def shared(data: dict[str, Any]) -> SharedTable:
    """An equal table, which holds nothing of `data` that could change."""
    # Unlike ==, the text tells true from 1, and one order of entries from another.
    text = repr(data)
    digest = hashlib.sha256(text.encode()).digest()
    table = _tables.get(digest)
    if table is None:
        table = SharedTable({key: _shared_value(value) for key, value in data.items()})
        table.characters, table.digest, table.readings = len(text), digest, {}
        _tables[digest] = table
    return table


def _shared_value(value: Any) -> Any:
    if isinstance(value, dict):
        return shared(value)
    return [_shared_value(each) for each in value] if isinstance(value, list) else value


def tables_in(value: Any) -> list[SharedTable]:
    """Those directly inside a table or list."""
    inside = value.values() if isinstance(value, dict) else value
    tables = [each for each in inside if isinstance(each, SharedTable)]
    return tables + [table for each in inside if isinstance(each, list) for table in tables_in(each)]
