"""Revising a character that the steps did not make, such as one from a notecard.

A draft cannot hold all of such a sheet. So the sheet is kept, and takes only what the player changes in the draft.
"""

from copy import deepcopy
from dataclasses import replace
from typing import TypeVar

from hudserver.features.creation.rules.draft import FIELD_RULES, NEEDS_APPROVAL, Outcome, Problem
from hudserver.features.creation.rules.kinds.starting_gear import holdings
from hudserver.rules.character import SENT_BACK
from hudserver.rules.inventory import put_item, rivals
from hudserver.rules.sheet import Sheet

T = TypeVar("T")


def carried_over(original: Sheet, before: Outcome, after: Outcome) -> Outcome:
    """`original`, changed as the draft has changed. The rules that it already broke are left to the GM."""
    sheet = Sheet(deepcopy(original.character), original.rules)
    character, old, new = sheet.character, before.sheet.character, after.sheet.character
    character.conditions.pop(SENT_BACK, None)
    if new.name != old.name:
        character.name = new.name
    _carry_entries(character.profile, old.profile, new.profile)
    _carry_entries(character.traits, old.traits, new.traits)
    _carry_items(sheet, before.sheet, after.sheet)
    _carry_numbers(sheet, original, before.sheet, after.sheet)
    known = {_fault(each) for each in before.problems()}
    for step in after.steps.values():
        step.problems = [
            replace(each, rule=NEEDS_APPROVAL, severity="warning") if _fault(each) in known else each
            for each in step.problems
        ]
    return Outcome(sheet, after.steps)


def _fault(problem: Problem) -> tuple[str, ...]:
    """A budget that is less overspent is the same fault. Another wrong answer in a field is a new one."""
    return problem.step, problem.field, problem.rule, problem.message if problem.rule in FIELD_RULES else ""


def _carry_entries(entries: dict[str, T], old: dict[str, T], new: dict[str, T]) -> None:
    for key in old.keys() - new.keys():
        entries.pop(key, None)
    entries |= {key: each for key, each in new.items() if old.get(key) != each}


def _carry_numbers(sheet: Sheet, original: Sheet, old: Sheet, new: Sheet) -> None:
    rules, values = sheet.rules, sheet.character.values
    for key in rules.values:
        if key not in rules.pools and (change := new.stored(key) - old.stored(key)):
            values[key] = sheet.stored(key) + change
            if (short := rules.values[key].min - sheet.permanent(key)) > 0:
                values[key] += short
    for pool in rules.pools:
        if (most := sheet.maximum(pool)) != original.maximum(pool):
            was_full = original.value(pool) >= original.maximum(pool)
            values[pool] = most if was_full else min(most, original.value(pool))


def _carry_items(sheet: Sheet, old: Sheet, new: Sheet) -> None:
    items, had, has = sheet.character.items, holdings(old), holdings(new)
    lost, gained = had - has, has - had
    for slot, item in list(items.items()):
        taken = min(item.count, lost[item.kind])
        item.count -= taken
        lost[item.kind] -= taken
        if not item.count:
            del items[slot]
    for item in new.character.items.values():
        if count := min(item.count, gained[item.kind]):
            gained[item.kind] -= count
            added, spec = deepcopy(item), sheet.rules.spec.items[item.kind]
            added.count, added.equipped = count, item.equipped and not rivals(sheet, item.kind, spec)
            put_item(sheet, added)
