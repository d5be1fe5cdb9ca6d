"""What changed in a character. Events are made from this, so none can leave a change out."""

from typing import Any

import msgspec

from hudserver.rules.character import Character
from hudserver.store.events import Change, Edit

# An edit's part is one of these tables, or IDENTITY for the character's own fields.
TABLES = ("profile", "items", "traits", "conditions")
IDENTITY = "identity"
_IDENTITY_FIELDS = ("name", "avatar", "status")

Snapshot = dict[str, Any]


def snapshot(character: Character) -> Snapshot:
    state: Snapshot = msgspec.to_builtins(character)
    state.setdefault("status", character.status)
    return state


def differences(character_id: str, before: Snapshot, after: Snapshot) -> tuple[list[Change], list[Edit]]:
    if before == after:
        return [], []
    old, new = before.get("values", {}), after.get("values", {})
    changes = [
        Change(character_id, field, delta)
        for field in old | new
        if (delta := new.get(field, 0) - old.get(field, 0))
    ]
    edits = [
        Edit(character_id, IDENTITY, field, before.get(field), after.get(field))
        for field in _IDENTITY_FIELDS
        if before.get(field) != after.get(field)
    ]
    for part in TABLES:
        old, new = before.get(part, {}), after.get(part, {})
        edits += [
            Edit(character_id, part, key, old.get(key), new.get(key))
            for key in old | new
            if old.get(key) != new.get(key)
        ]
    return changes, edits
