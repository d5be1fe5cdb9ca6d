"""Pools that fill again at the community's midnight."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.features.health.rules.knockout import UNCONSCIOUS, Knockout
from hudserver.rules.character import Condition
from hudserver.rules.conditions import Kept, condition_kind
from hudserver.rules.fields import PoolKey
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.schema import Bounds, Key
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

RESTS = Phrase("rests", "{name} will be rested at midnight")
RESTED = Phrase("rested", "{name} is rested: {pools}")

_DUE = condition_kind("refill", ends=Kept())


class DailyRefill(Mechanic, kw_only=True):
    """A refill that falls due during one of the conditions in `waits_for` comes when that ends."""

    key: ClassVar[str] = "daily_refill"

    pools: Annotated[list[PoolKey], Bounds(1, 10)]
    waits_for: list[Key] = []

    def catch_up(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        conditions = sheet.character.conditions
        due = conditions.get(_DUE)
        if due is None:
            # A change of rules can leave a pool short with no event to start the timer.
            self.after_change(sheet, moment)
            if _DUE in conditions:
                yield sheet.rules.say(RESTS, name=sheet.name)
        elif due.until <= moment.now and conditions.keys().isdisjoint([UNCONSCIOUS, *self.waits_for]):
            del conditions[_DUE]
            sheet.character.values |= {pool: sheet.maximum(pool) for pool in self.pools}
            yield sheet.rules.say(RESTED, name=sheet.name, pools=", ".join(map(sheet.reading, self.pools)))

    def after_change(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        # The timer runs only while something is missing, so an idle character gathers no events.
        conditions, knockout = sheet.character.conditions, sheet.rules.find(Knockout)
        if (knockout and knockout.is_out(sheet)) or all(
            sheet.value(pool) >= sheet.maximum(pool) for pool in self.pools
        ):
            conditions.pop(_DUE, None)
        elif _DUE not in conditions:
            conditions[_DUE] = Condition(moment.now, moment.calendar.next_day(moment.now))
        return ()
