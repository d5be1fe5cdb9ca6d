"""Pools that come back with time: all at once at the community's midnight, or a little each hour, day or week."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

from hudserver.dice.formula import Formula
from hudserver.features.health.rules.knockout import UNCONSCIOUS, Knockout
from hudserver.rules import harm
from hudserver.rules.character import Condition
from hudserver.rules.conditions import Kept, condition_kind
from hudserver.rules.fields import PoolKey
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.schema import Bounds, Key
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.text import duration

RESTS = Phrase("rests", "{name} will be rested at midnight")
RESTED = Phrase("rested", "{name} is rested: {pools}")
WILL_REGAIN = Phrase("will_regain", "{name} will regain {pool} in {time}")
REGAINS = Phrase("regains", "{name} regains {amount}: {pool}")

_DUE = condition_kind("refill", ends=Kept())
# Followed by a pool's key.
_REGAIN_DUE = condition_kind("refill:", ends=Kept())
_HOUR_SECONDS = 3600
# Of a long absence, this many days or weeks count.
_MOST_PERIODS = 1_000


@dataclass(frozen=True, slots=True)
class Timer:
    """The wait for a refill. It runs only while something is missing, so an idle character gathers no events."""

    key: str
    every: str

    def keep(self, sheet: Sheet, moment: Moment, *, wanted: bool) -> None:
        conditions = sheet.character.conditions
        if not wanted:
            conditions.pop(self.key, None)
        elif self.key not in conditions:
            conditions[self.key] = Condition(moment.now, self._after(moment.now, moment))

    def take_due(self, sheet: Sheet, moment: Moment, most: int = _MOST_PERIODS) -> int:
        """Gives how many refills have come due, and sets the timer for the next."""
        due, count = sheet.character.conditions[self.key], 0
        if self.every == "hour" and due.until <= moment.now:
            count = (moment.now - due.until) // _HOUR_SECONDS + 1
            due.until += count * _HOUR_SECONDS
        while due.until <= moment.now:
            count += 1
            due.until = self._after(due.until if count < most else moment.now, moment)
        return count

    def _after(self, time: int, moment: Moment) -> int:
        if self.every == "hour":
            return time + _HOUR_SECONDS
        return moment.calendar.next_week(time) if self.every == "week" else moment.calendar.next_day(time)


_MIDNIGHT = Timer(_DUE, "day")


class DailyRefill(Mechanic, kw_only=True):
    """A refill that falls due during one of the conditions in `waits_for` comes when that ends."""

    key: ClassVar[str] = "daily_refill"

    pools: Annotated[list[PoolKey], Bounds(1, 10)]
    waits_for: list[Key] = []

    def catch_up(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        conditions = sheet.character.conditions
        if _DUE not in conditions:
            # A change of rules can leave a pool short with no event to start the timer.
            self.after_change(sheet, moment)
            if _DUE in conditions:
                yield sheet.rules.say(RESTS, name=sheet.name)
        elif conditions.keys().isdisjoint([UNCONSCIOUS, *self.waits_for]) and _MIDNIGHT.take_due(
            sheet, moment, most=1
        ):
            del conditions[_DUE]
            sheet.character.values |= {pool: sheet.maximum(pool) for pool in self.pools}
            yield sheet.rules.say(RESTED, name=sheet.name, pools=", ".join(map(sheet.reading, self.pools)))

    def after_change(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        knockout = sheet.rules.find(Knockout)
        out = knockout is not None and knockout.is_out(sheet)
        _MIDNIGHT.keep(sheet, moment, wanted=not out and _any_short(sheet, self.pools))
        return ()


class Regaining(Mechanic, kw_only=True):
    """Carries out each pool's own `regain`. What falls due during a fight comes when the fight is over."""

    key: ClassVar[str] = "regaining"
    sheet_part: ClassVar[str] = "state"
    always_on: ClassVar[bool] = True

    def catch_up(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        conditions, rules = sheet.character.conditions, sheet.rules
        for pool, timer in _timers(sheet):
            if not _regains(sheet, pool):
                continue
            if timer.key not in conditions:
                timer.keep(sheet, moment, wanted=True)
                wait = duration(conditions[timer.key].until - moment.now)
                yield rules.say(WILL_REGAIN, name=sheet.name, pool=rules.label(pool), time=wait)
            elif not sheet.character.fight and (count := timer.take_due(sheet, moment)):
                healed = harm.heal(sheet, pool, _amount(sheet, pool) * count)
                yield rules.say(REGAINS, name=sheet.name, amount=healed.amount, pool=healed.text)

    def after_change(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        timers = dict(_timers(sheet))
        for pool, timer in timers.items():
            timer.keep(sheet, moment, wanted=_regains(sheet, pool))
        # A timer from earlier rules would pay out for all the time since, if the pool ever regained again.
        for key in [key for key in sheet.character.conditions if key.startswith(_REGAIN_DUE)]:
            if key.removeprefix(_REGAIN_DUE) not in timers:
                del sheet.character.conditions[key]
        return ()

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        for pool, timer in _timers(sheet):
            if due := sheet.character.conditions.get(timer.key):
                amount = min(_amount(sheet, pool), sheet.maximum(pool) - sheet.value(pool))
                when = f"in {duration(due.until - now)}" if due.until > now else "after this fight"
                yield "Regains", f"{sheet.rules.amount(pool, amount)} {when}"


def _timers(sheet: Sheet) -> Iterator[tuple[str, Timer]]:
    pools = sheet.rules.spec.pools.items()
    return ((key, Timer(_REGAIN_DUE + key, pool.every)) for key, pool in pools if pool.regain is not None)


def _any_short(sheet: Sheet, pools: Sequence[str]) -> bool:
    return any(sheet.value(pool) < sheet.maximum(pool) for pool in pools)


def _regains(sheet: Sheet, pool: str) -> bool:
    reachable = sheet.rules.spec.pools[pool].regain_from_zero or sheet.value(pool) > 0
    alive = sheet.character.status == "active"
    return alive and reachable and _any_short(sheet, [pool]) and _amount(sheet, pool) > 0


def _amount(sheet: Sheet, pool: str) -> int:
    regain = sheet.rules.spec.pools[pool].regain
    if isinstance(regain, Formula):
        return regain.evaluate(sheet.value)
    return sheet.maximum(pool) - sheet.value(pool)
