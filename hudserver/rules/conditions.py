"""The kinds of condition that a character can be in. Whatever sets one declares it, and says how it ends."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hudserver.loader import load
from hudserver.rules.character import SENT_BACK, Character, Condition
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.sheet import Sheet


@dataclass(frozen=True)
class OnTime:
    """The condition ends at its `until` time, even if the rules have changed.

    `told` gives the sentence that says so. It gets the sheet, and the key without the kind's prefix.
    """

    told: Callable[[Sheet, str], str]
    is_due: Callable[[Character, Condition, int], bool] = lambda _, condition, now: condition.until <= now


@dataclass(frozen=True)
class WithMechanic:
    """The mechanic `key` ends the condition. If the rules lose that mechanic, the condition is removed at once."""

    key: str


@dataclass(frozen=True)
class Kept:
    """Only its own feature removes the condition. It can outlast that feature, so give it no modifiers."""


@dataclass(frozen=True)
class ConditionKind:
    """`on_restore` adjusts a condition that an undo has put back."""

    name: str
    ends: OnTime | WithMechanic | Kept
    on_restore: Callable[[Condition, Moment], None] | None


_declared: dict[str, ConditionKind] = {}


def condition_kind(
    name: str,
    *,
    ends: OnTime | WithMechanic | Kept,
    on_restore: Callable[[Condition, Moment], None] | None = None,
) -> str:
    """Declares a kind, and gives its name back. A name that ends in “:” or “.” is a prefix, as in “boost:stim”."""
    _declared[name] = ConditionKind(name, ends, on_restore)
    return name


def kind_of_condition(key: str) -> ConditionKind | None:
    load("rules")
    start = re.match(r"[^:.]*[:.]?", key)
    return _declared.get(start[0] if start else key)


def pass_time(sheet: Sheet, moment: Moment) -> list[str]:
    """Applies what time has done since the sheet was last loaded, and says what that was."""
    if sheet.character.status != "active":
        return []
    notes = list(_end_those_due(sheet, moment.now)) if sheet.character.conditions else []
    for mechanic in sheet.rules.doing(Mechanic.catch_up):
        notes += mechanic.catch_up(sheet, moment)
    return notes


def apply_consequences(sheet: Sheet, moment: Moment) -> list[str]:
    """Applies what follows from a sheet's new state, such as a level or a coma, and says what that was."""
    mechanics = sheet.rules.doing(Mechanic.after_change)
    notes = [note for mechanic in mechanics for note in mechanic.after_change(sheet, moment)]
    sheet.trim_pools()
    return notes


def drop_orphans(sheet: Sheet) -> None:
    """Removes the conditions whose mechanic the sheet's rules no longer have."""
    for key, kind in _kinds_on(sheet):
        if _is_orphan(sheet, kind):
            del sheet.character.conditions[key]


def _is_orphan(sheet: Sheet, kind: ConditionKind) -> bool:
    ends = kind.ends
    return isinstance(ends, WithMechanic) and all(each.key != ends.key for each in sheet.rules.mechanics)


def _end_those_due(sheet: Sheet, now: int) -> Iterator[str]:
    for key, kind in _kinds_on(sheet):
        condition = sheet.character.conditions[key]
        if isinstance(kind.ends, OnTime) and kind.ends.is_due(sheet.character, condition, now):
            del sheet.character.conditions[key]
            yield kind.ends.told(sheet, key.removeprefix(kind.name))
        elif _is_orphan(sheet, kind):
            # An earlier release brought sheets under new rules without removing these.
            del sheet.character.conditions[key]
            yield f"The rules have changed for {sheet.name}: “{key}” ends"


def _kinds_on(sheet: Sheet) -> list[tuple[str, ConditionKind]]:
    return [(key, kind) for key in sheet.character.conditions if (kind := kind_of_condition(key))]


condition_kind(SENT_BACK, ends=Kept())
