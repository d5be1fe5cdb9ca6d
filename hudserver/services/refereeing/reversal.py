"""Taking one event's changes back out of one character, who may have played on since."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec.structs import replace

from hudserver.errors import Refusal
from hudserver.loader import Hook
from hudserver.rules.character import Condition, Item, Trait
from hudserver.rules.conditions import kind_of_condition
from hudserver.rules.inventory import item_label, put_item, rivals, take_item
from hudserver.rules.mechanic import Moment
from hudserver.rules.sheet import Sheet, budgets_held
from hudserver.services.differences import IDENTITY, snapshot
from hudserver.services.event_kinds import effect_on
from hudserver.store.events import Edit, Event
from hudserver.text import quoted


@dataclass
class Reversal:
    """What is about to be taken back from one character. `harm` is whether the event was damage or healing."""

    sheet: Sheet
    event: Event
    harm: bool
    deltas: dict[str, int]
    edits: list[Edit]
    # Remarks to add at the end of the undo's text.
    notes: list[str] = field(default_factory=list)


# A context manager around the reversal. It may refuse, change what is taken back, and tidy up afterwards.
around_reversal = Hook[Callable[[Reversal], AbstractContextManager[None]]]("service")


def reverse(sheet: Sheet, event: Event, moment: Moment, *, harm: bool) -> list[str]:
    """Says what changed, piece by piece."""
    own = effect_on(event, sheet.id)
    reversal = Reversal(sheet, event, harm, {each.field: -each.delta for each in own.changes}, own.edits)
    with ExitStack() as stack:
        for hook in around_reversal:
            stack.enter_context(hook(reversal))
        said = _carry_out(reversal, moment)
    return [*said, *reversal.notes]


def _carry_out(reversal: Reversal, moment: Moment) -> list[str]:
    sheet, event, deltas = reversal.sheet, reversal.event, reversal.deltas
    said = _reverse_items(sheet, [each for each in reversal.edits if each.part == "items"], reversal.harm)
    for edit in reversal.edits:
        if edit.part == "conditions":
            _reverse_condition(sheet, edit, moment)
        elif edit.part != "items":
            said += _reverse_entry(sheet, edit)
    # An adjustment may have stored a correction that kept a budget from moving. Work that correction out
    # again instead of reversing it, because the values in the budget's formula may have changed since.
    holding = budgets_held(sheet, but=event.facts.get("value")) if event.kind == "adjust" else nullcontext(())
    with holding as held:
        left_out = {*sheet.rules.pools, *held}
        numbers = _shift_numbers(sheet, {key: n for key, n in deltas.items() if n and key not in left_out})
    # Pools come last, because everything else can move their maxima.
    pools = [_shift_pool(sheet, key, deltas[key]) for key in sheet.rules.pools if key in deltas]
    return [*numbers, *said, *pools]


def _shift_numbers(sheet: Sheet, deltas: dict[str, int]) -> list[str]:
    """Limits are checked once all have moved, as one number's formula may name another."""
    values, rules = sheet.character.values, sheet.rules
    for key, delta in deltas.items():
        values[key] = values.get(key, 0) + delta
    for key, delta in deltas.items():
        rule, label = rules.values.get(key), rules.label(key)
        reached, least = (sheet.permanent(key), rule.min) if rule else (values[key], 0)
        if delta < 0 and reached < least:
            raise Refusal(
                f"{sheet.name} has {reached - delta:,} {label}, and undoing this takes {-delta:,}, "
                f"which would leave it below {least:,}."
            )
        if rule and delta > 0 and reached > rule.max:
            raise Refusal(f"Undoing this would take {sheet.name}'s {label} above {rule.max:,}.")
    return [f"{delta:+,} {rules.label(key)}" for key, delta in deltas.items()]


def _shift_pool(sheet: Sheet, pool: str, delta: int) -> str:
    wanted = sheet.stored(pool) + delta
    kept = sheet.character.values[pool] = max(sheet.rules.values[pool].min, min(wanted, sheet.maximum(pool)))
    if kept == wanted:
        return sheet.reading(pool)
    limit = "maximum" if kept < wanted else "minimum"
    return f"{sheet.reading(pool)} (stopped at its {limit}, {abs(wanted - kept):,} short)"


def _reverse_condition(sheet: Sheet, edit: Edit, moment: Moment) -> None:
    """Leaves alone a condition that has changed since. Its mechanic then updates it to match the numbers."""
    conditions = sheet.character.conditions
    if conditions.get(edit.key) != msgspec.convert(edit.after, Condition | None):
        return
    if edit.before is None:
        del conditions[edit.key]
        return
    restored = conditions[edit.key] = msgspec.convert(edit.before, Condition)
    if (kind := kind_of_condition(edit.key)) and kind.on_restore:
        kind.on_restore(restored, moment)


def _reverse_entry(sheet: Sheet, edit: Edit) -> list[str]:
    character, state = sheet.character, snapshot(sheet.character)
    if (state if edit.part == IDENTITY else state.get(edit.part, {})).get(edit.key) != edit.after:
        what = (edit.after or edit.before)["name"] if edit.part == "traits" else edit.key
        raise Refusal(f"{sheet.name}'s {what} has changed since, so this cannot be undone.")
    if edit.part == IDENTITY:
        setattr(character, edit.key, edit.before)
        return ["alive again" if edit.after == "dead" else f"{edit.key} as before"]
    table: dict[str, Any] = getattr(character, edit.part)
    if edit.before is None:
        del table[edit.key]
    else:
        table[edit.key] = msgspec.convert(edit.before, Trait if edit.part == "traits" else str)
    if edit.part != "traits":
        return [f"{edit.key} as before"]
    name = quoted((edit.before or edit.after)["name"])
    return [f"{name} as before" if edit.before else f"without {name}"]


def _reverse_items(sheet: Sheet, edits: Sequence[Edit], harm: bool) -> list[str]:
    """All is taken before anything is returned, so that slots and places on the body are free again."""
    items = sheet.character.items
    was_equipped = {slot: item.equipped for slot, item in items.items()}
    moved: Counter[str] = Counter()
    returned: list[tuple[str, Item]] = []
    worn: list[str] = []
    for edit in edits:
        before, after = (msgspec.convert(each, Item | None) for each in (edit.before, edit.after))
        if before and after and (harm or _alike(before, after)):
            held = items.get(edit.key)
            if held and held.kind == after.kind:
                held.wear = max(0, held.wear + before.wear - after.wear)
                held.equipped &= before.equipped or not after.equipped
                worn += [edit.key] if before.equipped and not after.equipped else []
            elif after.equipped and not before.equipped:
                raise _gone(sheet, after)
            gained = after.count - before.count
            before = replace(before, count=-gained) if gained < 0 else None
            after = replace(after, count=gained) if gained > 0 else None
        if after:
            _take(sheet, edit.key, after)
            moved[after.kind] -= after.count
        if before:
            returned.append((edit.key, before))
            moved[before.kind] += before.count
    for slot, item in returned:
        if slot in items:
            slot = put_item(sheet, item)
        else:
            items[slot] = replace(item, equipped=False)
        worn += [slot] if item.equipped else []
    for slot in worn:
        spec = sheet.rules.spec.items.get(items[slot].kind)
        items[slot].equipped |= spec is None or not rivals(sheet, items[slot].kind, spec)
    said = [f"{count:+,} {item_label(sheet.rules, kind)}" for kind, count in moved.items() if count]
    return said + [
        f"{item_label(sheet.rules, item.kind)} {'equipped again' if item.equipped else 'no longer equipped'}"
        for slot, item in items.items()
        if item.equipped != was_equipped.get(slot, item.equipped)
    ]


def _take(sheet: Sheet, slot: str, wanted: Item) -> None:
    """Removes the item from the slot that it went into, or else from any slot with an identical one."""
    items = sheet.character.items
    for each in sorted(items, key=lambda each: each != slot):
        if _alike(items[each], wanted) and items[each].count >= wanted.count:
            take_item(sheet, each, wanted.count)
            return
    raise _gone(sheet, wanted)


def _gone(sheet: Sheet, wanted: Item) -> Refusal:
    label = item_label(sheet.rules, wanted.kind)
    held = [each for each in sheet.character.items.values() if each.kind == wanted.kind]
    if not held:
        return Refusal(f"{sheet.name} no longer has the {label}, so this cannot be undone.")
    if count := sum(each.count for each in held if _alike(each, wanted)):
        return Refusal(f"{sheet.name} has {count:,} {label} left, and undoing this takes {wanted.count:,}.")
    return Refusal(f"{sheet.name}'s {label} has been used or changed since, so this cannot be undone.")


def _alike(first: Item, second: Item) -> bool:
    return replace(first, count=1, equipped=False) == replace(second, count=1, equipped=False)
