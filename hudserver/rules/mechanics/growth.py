"""Growth that is earned rather than bought: levels from experience, and a point for the best roll."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.rules.fields import LARGEST_VALUE, PoolKey, Spec, ValueKey
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Mistake, Ref
from hudserver.rules.sheet import Sheet
from hudserver.rules.tests import TestResult
from hudserver.rules.wording import Phrase

LEVEL = Phrase("level_gained", "{name} reaches {level}")
PRACTICE = Phrase("practice", "A natural {die}: {value} rises to {number}")


class Levels(Spec):
    level: ValueKey
    experience: ValueKey
    at: Annotated[int, Bounds(1, LARGEST_VALUE)]
    keep_surplus: bool = False


class Practice(Spec):
    group: Annotated[str, Ref("groups")]
    natural: int
    called_only: bool = True


class Growth(Mechanic, kw_only=True):
    """A pool rises with its maximum. An empty one does so only if it is among `lifts_empty`."""

    key: ClassVar[str] = "growth"

    levels: Levels | None = None
    practice: Practice | None = None
    lifts_empty: list[PoolKey] = []

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        if levels := self.levels:
            if levels.level == levels.experience:
                yield Mistake("levels.level", "The level must be another value than the experience.")
            for name, key in (("level", levels.level), ("experience", levels.experience)):
                if key in rules.pools or rules.values[key].formula:
                    yield Mistake(f"levels.{name}", f"{rules.label(key)} is a pool or has a formula.")

    def after_change(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        levels = self.levels
        if levels is None or (earned := sheet.stored(levels.experience)) < levels.at:
            return
        gained, left = divmod(earned, levels.at) if levels.keep_surplus else (1, 0)
        if self._raise(sheet, levels.level, gained):
            sheet.character.values[levels.experience] = left
            yield sheet.rules.say(LEVEL, name=sheet.name, level=sheet.reading(levels.level))

    def after_test(self, sheet: Sheet, result: TestResult, called: bool, moment: Moment) -> Iterable[str]:
        practice, rule = self.practice, sheet.rules.values[result.attempt.key]
        if practice is None or (rule.group, result.die) != (practice.group, practice.natural):
            return
        if (called or not practice.called_only) and self._raise(sheet, rule.key, 1):
            yield sheet.rules.say(
                PRACTICE, die=result.die, value=rule.label, number=sheet.permanent(rule.key)
            )

    def _raise(self, sheet: Sheet, key: str, amount: int) -> int:
        empty = {pool: sheet.maximum(pool) for pool in self.lifts_empty if sheet.value(pool) <= 0}
        raised = sheet.add_clamped(key, amount)
        for pool, before in empty.items():
            sheet.add_clamped(pool, max(0, sheet.maximum(pool) - before))
        return raised
