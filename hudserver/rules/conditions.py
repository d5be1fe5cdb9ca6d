"""The kinds of condition that a character can be in. Whatever sets one declares it, and says how it ends."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hudserver.loader import load
from hudserver.rules.character import SENT_BACK, Character, Condition
from hudserver.rules.mechanic import Moment
from hudserver.rules.sheet import Sheet


@dataclass(frozen=True)
class OnTime:
    """It ends at its `until`, whatever the rules have become. `told` gets the rest of its key, and words it."""

    told: Callable[[Sheet, str], str]
    is_due: Callable[[Character, Condition, int], bool] = lambda _, condition, now: condition.until <= now


@dataclass(frozen=True)
class WithMechanic:
    """Its mechanic ends it. Under rules that lack the mechanic nothing would, so it goes at once."""

    key: str


@dataclass(frozen=True)
class Kept:
    """Its own feature removes it, if ever. Under rules without that feature it has no effect, and waits."""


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
    """Declares a kind, and gives its name back. One that ends in “:” or “.” is the start of several keys."""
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
    notes = list(_end_those_due(sheet, moment.now))
    return notes + [note for mechanic in sheet.rules.mechanics for note in mechanic.catch_up(sheet, moment)]


def apply_consequences(sheet: Sheet, moment: Moment) -> list[str]:
    """Applies what follows from a sheet's new state, such as a level or a coma, and says what that was."""
    notes = [note for mechanic in sheet.rules.mechanics for note in mechanic.after_change(sheet, moment)]
    sheet.trim_pools()
    return notes


def drop_orphans(sheet: Sheet) -> None:
    """Removes the conditions whose mechanic the sheet's rules no longer have."""
    present = {mechanic.key for mechanic in sheet.rules.mechanics}
    for key, kind in _kinds_on(sheet):
        if isinstance(kind.ends, WithMechanic) and kind.ends.key not in present:
            del sheet.character.conditions[key]


def _end_those_due(sheet: Sheet, now: int) -> Iterator[str]:
    for key, kind in _kinds_on(sheet):
        condition = sheet.character.conditions[key]
        if isinstance(kind.ends, OnTime) and kind.ends.is_due(sheet.character, condition, now):
            del sheet.character.conditions[key]
            yield kind.ends.told(sheet, key.removeprefix(kind.name))


def _kinds_on(sheet: Sheet) -> list[tuple[str, ConditionKind]]:
    return [(key, kind) for key in sheet.character.conditions if (kind := kind_of_condition(key))]


condition_kind(SENT_BACK, ends=Kept())
