"""Growth that is earned rather than bought: levels from experience, and a point for the best roll."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, ClassVar

from hudserver.rules.checks import TestResult
from hudserver.rules.fields import LARGEST_VALUE, PoolKey, Spec, ValueKey
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Mistake, Ref
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

LEVEL = Phrase("level_gained", "{name} reaches {level}")
SURPLUS_LOST = Phrase("surplus_lost", "The {amount} left over is lost")
SURPLUS_KEPT = Phrase("surplus_kept", "The {amount} left over is kept")
PRACTICE = Phrase("practice", "A natural {die}: {value} rises to {number}")
NOT_CALLED = Phrase(
    "practice_not_called", "A natural {die} raises {value} only on a roll that a GM calls for"
)
AT_LIMIT = Phrase("practice_at_limit", "A natural {die}, but {value} can go no higher than {number}")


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

    def lost_of(self, sheet: Sheet, key: str, amount: int) -> int:
        """How much of a gain in this value would be lost at the next level."""
        levels = self.levels
        if levels is None or key != levels.experience or _keeps_surplus(sheet.rules, levels):
            return 0
        if _at_limit(sheet, levels.level):
            return 0
        return max(0, sheet.stored(key) + amount - levels.at)

    def after_change(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        rules, levels = sheet.rules, self.levels
        if levels is None or (earned := sheet.stored(levels.experience)) < levels.at:
            return
        keeps = _keeps_surplus(rules, levels)
        if gained := self._raise(sheet, levels.level, earned // levels.at if keeps else 1):
            surplus = earned - gained * levels.at
            sheet.character.values[levels.experience] = surplus if keeps else 0
            said = [rules.say(LEVEL, name=sheet.name, level=sheet.reading(levels.level))]
            if surplus:
                amount = rules.amount(levels.experience, surplus)
                said.append(rules.say(SURPLUS_KEPT if keeps else SURPLUS_LOST, amount=amount))
            yield ". ".join(said)

    def after_test(self, sheet: Sheet, result: TestResult, called: bool, moment: Moment) -> Iterable[str]:
        practice, rule = self.practice, sheet.rules.values[result.attempt.key]
        if practice is None or (rule.group, result.die) != (practice.group, practice.natural):
            return
        say = partial(sheet.rules.say, die=result.die, value=rule.label)
        if _at_limit(sheet, rule.key):
            yield say(AT_LIMIT, number=rule.max)
        elif practice.called_only and not called:
            yield say(NOT_CALLED)
        else:
            self._raise(sheet, rule.key, 1)
            yield say(PRACTICE, number=sheet.permanent(rule.key))

    def optional_settings(self) -> Iterable[str]:
        return ["keep_surplus"] if self.levels else []

    def _raise(self, sheet: Sheet, key: str, amount: int) -> int:
        empty = {pool: sheet.maximum(pool) for pool in self.lifts_empty if sheet.value(pool) <= 0}
        raised = sheet.add_clamped(key, amount)
        for pool, before in empty.items():
            sheet.add_clamped(pool, max(0, sheet.maximum(pool) - before))
        return raised


def _keeps_surplus(rules: Ruleset, levels: Levels) -> bool:
    ruling = rules.spec.settings.keep_surplus
    return levels.keep_surplus if ruling is None else ruling


def _at_limit(sheet: Sheet, key: str) -> bool:
    return sheet.permanent(key) >= sheet.rules.values[key].max
