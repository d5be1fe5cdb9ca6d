"""What the game clock does as GMs advance it: pools refill with each new day, and characters age."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar

from hudserver.features.coma.rules import is_object
from hudserver.rules.character import Condition
from hudserver.rules.conditions import Kept, condition_kind
from hudserver.rules.fields import PoolKey, ValueKey
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.schema import Bounds
from hudserver.rules.sheet import Sheet, budgets_held
from hudserver.rules.wording import Phrase

# Conditions whose detail `hour` is a reading of the game clock.
DRAINED = condition_kind("drained", ends=Kept())
LAST_BIRTHDAY = condition_kind("last_birthday", ends=Kept())

ADVANCES = Phrase("clock_advances", "{actor} advances the game clock by {span}: it is {time}")
REFILLS = Phrase("clock_refills", "A new game day restores {name}: {pools}")
AGES = Phrase("clock_birthday", "{name} grows older: {age}")


class GameClock(Mechanic, kw_only=True):
    """A character's first birthday comes a game year after it enters play."""

    key: ClassVar[str] = "game_clock"

    hours_per_day: Annotated[int, Bounds(1, 1000)] = 24
    days_per_year: Annotated[int, Bounds(1, 10_000)] = 365
    refills: Annotated[list[PoolKey], Bounds(maximum=10)] = []
    age: ValueKey | None = None

    @property
    def hours_in(self) -> dict[str, int]:
        return {"hour": 1, "day": self.hours_per_day, "year": self.hours_per_day * self.days_per_year}

    def reading(self, game_hours: int) -> str:
        days, hour = divmod(game_hours, self.hours_per_day)
        year, day = divmod(days, self.days_per_year)
        return f"year {year + 1:,}, day {day + 1}, {hour:02}:00"

    def catch_up(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        if sheet.character.status == "active":
            yield from self._refill(sheet, moment.calendar.game_hours)
            yield from self._grow_older(sheet, moment.calendar.game_hours)

    def after_change(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        if sheet.character.status != "active" or is_object(sheet):
            return ()
        drained = any(sheet.value(pool) < sheet.maximum(pool) for pool in self.refills)
        conditions = sheet.character.conditions
        for key, running in ((DRAINED, drained), (LAST_BIRTHDAY, self.age is not None)):
            if not running:
                conditions.pop(key, None)
            elif key not in conditions:
                conditions[key] = Condition(moment.now, details={"hour": moment.calendar.game_hours})
        return ()

    def _refill(self, sheet: Sheet, now: int) -> Iterator[str]:
        if self.refills and _hour(sheet, DRAINED, now) // self.hours_per_day < now // self.hours_per_day:
            del sheet.character.conditions[DRAINED]
            sheet.character.values |= {pool: sheet.maximum(pool) for pool in self.refills}
            yield sheet.rules.say(REFILLS, name=sheet.name, pools=", ".join(map(sheet.reading, self.refills)))

    def _grow_older(self, sheet: Sheet, now: int) -> Iterator[str]:
        years, hours_since = divmod(now - _hour(sheet, LAST_BIRTHDAY, now), self.hours_in["year"])
        if self.age and years > 0:
            sheet.character.conditions[LAST_BIRTHDAY].details["hour"] = now - hours_since
            with budgets_held(sheet):
                sheet.add_clamped(self.age, years)
            yield sheet.rules.say(AGES, name=sheet.name, age=sheet.reading(self.age))


def _hour(sheet: Sheet, key: str, otherwise: int) -> int:
    condition = sheet.character.conditions.get(key)
    hour = condition.details.get("hour") if condition else None
    return hour if isinstance(hour, int) else otherwise
