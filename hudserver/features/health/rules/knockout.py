"""An empty pool leaves a character unconscious until the next week starts."""

from collections.abc import Iterable
from typing import ClassVar

from hudserver.rules.actions import Action
from hudserver.rules.character import Condition
from hudserver.rules.conditions import Kept, condition_kind
from hudserver.rules.fields import PoolKey
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.text import duration

FALLS = Phrase("knocked_out", "{name} is unconscious until next week")
WAKES = Phrase("wakes", "{name} wakes")

UNCONSCIOUS = condition_kind("unconscious", ends=Kept())


class Knockout(Mechanic, kw_only=True):
    key: ClassVar[str] = "knockout"
    sheet_part: ClassVar[str] = "state"

    pool: PoolKey

    def is_out(self, sheet: Sheet) -> bool:
        return sheet.value(self.pool) <= 0

    def wake(self, sheet: Sheet) -> str:
        """Fills every pool, and gives them in words."""
        self.revive(sheet)
        sheet.fill_pools()
        return ", ".join(map(sheet.reading, sheet.rules.pools))

    def catch_up(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        out = sheet.character.conditions.get(UNCONSCIOUS)
        if out and out.until <= moment.now:
            yield f"{sheet.rules.say(WAKES, name=sheet.name)}: {self.wake(sheet)}"
        else:
            # A character may already be at 0 when a community's rules gain this mechanic.
            yield from self.after_change(sheet, moment)

    def after_change(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        conditions = sheet.character.conditions
        if not self.is_out(sheet):
            if conditions.pop(UNCONSCIOUS, None):
                yield sheet.rules.say(WAKES, name=sheet.name)
        elif UNCONSCIOUS not in conditions:
            conditions[UNCONSCIOUS] = Condition(moment.now, moment.calendar.next_week(moment.now))
            yield sheet.rules.say(FALLS, name=sheet.name)

    def bars(self, sheet: Sheet, action: Action) -> str | None:
        return f"{sheet.name} is unconscious until next week." if self.is_out(sheet) else None

    def states(self, sheet: Sheet) -> Iterable[str]:
        return [UNCONSCIOUS] if self.is_out(sheet) else []

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        if out := sheet.character.conditions.get(UNCONSCIOUS):
            yield "Unconscious", f"wakes in {duration(out.until - now)}"

    def is_down(self, sheet: Sheet) -> bool:
        return self.is_out(sheet)

    def revive(self, sheet: Sheet) -> None:
        sheet.character.conditions.pop(UNCONSCIOUS, None)
