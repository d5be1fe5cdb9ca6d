"""What a character owns. An item's slot is its catalogue key, with `.2`, `.3` and so on for further copies."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from hudserver.errors import Refusal
from hudserver.rules.character import Item
from hudserver.rules.item_spec import ItemSpec
from hudserver.rules.names import did_you_mean, label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet

MOST_SLOTS = 200
LARGEST_STACK = 100_000

# Stands in for an item that later rules have dropped, which is kept but does nothing.
_UNLISTED = ItemSpec()


@dataclass(frozen=True, slots=True)
class Owned:
    slot: str
    item: Item
    spec: ItemSpec
    label: str


def item_label(rules: Ruleset, kind: str) -> str:
    return rules.spec.items.get(kind, _UNLISTED).label or label_of(kind)


def owned(sheet: Sheet) -> Iterator[Owned]:
    for slot, item in sheet.character.items.items():
        label = f"{item_label(sheet.rules, item.kind)} {slot.partition('.')[2]}".rstrip()
        yield Owned(slot, item, sheet.rules.spec.items.get(item.kind, _UNLISTED), label)


def equipped(sheet: Sheet) -> list[Owned]:
    return [each for each in owned(sheet) if each.item.equipped]


def count_of(sheet: Sheet, kind: str) -> int:
    return sum(item.count for item in sheet.character.items.values() if item.kind == kind)


def put_item(sheet: Sheet, item: Item) -> str:
    """Adds an item, unequipped and with its wear and rounds as they are, and gives its slot."""
    items, spec = sheet.character.items, sheet.rules.spec.items.get(item.kind, _UNLISTED)
    stack = items.get(item.kind)
    if stack and not spec.equippable and replace(stack, count=1) == replace(item, count=1):
        if stack.count + item.count > LARGEST_STACK:
            raise Refusal(f"A character can hold at most {LARGEST_STACK:,} of one thing.")
        stack.count += item.count
        return item.kind
    copies = item.count if spec.equippable else 1
    if len(items) + copies > MOST_SLOTS or item.count > LARGEST_STACK:
        raise Refusal(f"{sheet.name} can hold at most {MOST_SLOTS} items or stacks of {LARGEST_STACK:,}.")
    slots = (f"{item.kind}.{number}" if number > 1 else item.kind for number in itertools.count(1))
    for slot in itertools.islice((slot for slot in slots if slot not in items), copies):
        items[slot] = replace(item, count=item.count // copies, equipped=False, mods=list(item.mods))
    return slot


def equip_new(sheet: Sheet, kind: str) -> None:
    """Adds one from the catalogue, in use at once if it can be, and with no questions asked."""
    spec = sheet.rules.spec.items.get(kind)
    if spec is None:
        raise Refusal(f"There is no item “{kind}”.{did_you_mean(kind, list(sheet.rules.spec.items))}")
    sheet.character.items[put_item(sheet, Item(kind))].equipped = spec.equippable


def take_item(sheet: Sheet, slot: str, count: int = 1) -> Item:
    """Removes that many from a slot and gives them."""
    item = sheet.character.items.get(slot)
    if item is None or not 1 <= count <= item.count:
        label = item_label(sheet.rules, slot.partition(".")[0])
        raise Refusal(f"{sheet.name} has {item.count if item else 0:,} {label}, and this takes {count:,}.")
    item.count -= count
    if not item.count:
        del sheet.character.items[slot]
    return replace(item, count=count, equipped=False)


def rivals(sheet: Sheet, kind: str, spec: ItemSpec) -> list[Owned]:
    """What must come off first. A copy always does, so that no bonus counts twice."""
    return [
        each
        for each in equipped(sheet)
        if each.item.kind == kind or (spec.place and each.spec.place == spec.place)
    ]
