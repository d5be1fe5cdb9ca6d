"""Reading from an event what it gave a character, and what it took."""

from collections import Counter

import msgspec

from hudserver.rules.character import Item
from hudserver.store.events import Event


def gains(event: Event, character: str) -> tuple[dict[str, int], dict[str, int]]:
    """How an event changed a character's numbers, and its counts of items. A loss is negative."""
    items: Counter[str] = Counter()
    for edit in event.edits:
        if (edit.character, edit.part) == (character, "items"):
            for sign, state in ((-1, edit.before), (1, edit.after)):
                if item := msgspec.convert(state, Item | None):
                    items[item.kind] += sign * item.count
    numbers = {each.field: each.delta for each in event.changes if each.character == character}
    return numbers, {kind: count for kind, count in items.items() if count}
