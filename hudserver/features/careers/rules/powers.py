"""Spells and the like: percentages that cost points from a pool to roll."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.errors import Refusal
from hudserver.features.careers.rules.professions import Professions, held, shortfall
from hudserver.rules.checks import LARGEST_MODIFIER, Attempt
from hudserver.rules.fields import Amount, PoolKey, Spec, ValueKey
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Mistake, Ref
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

CASTS = Phrase("power_used", "{name} spends {cost} on {test}{comment}: {result}")

ProfessionKeys = Annotated[list[Annotated[str, Ref("professions.list")]], Bounds(maximum=20)]


class Power(Spec):
    """Any one of `professions` will do."""

    cost: Amount
    text: Annotated[str, Bounds(maximum=200)] = ""
    requires: dict[ValueKey, int] = {}
    professions: ProfessionKeys = []
    house: bool = False


class Powers(Mechanic, kw_only=True):
    """Each key of `list` is a value. It has no test of its own, or it could be rolled without paying."""

    key: ClassVar[str] = "powers"

    pool: PoolKey
    test: Annotated[str, Ref("tests")]
    list: Annotated[dict[ValueKey, Power], Bounds(1, 200)]

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        if not rules.spec.tests[self.test].rolls_under:
            yield Mistake(
                "test",
                "A power is rolled against the character's score in it, so this test must compare “under”.",
            )
        for key in self.list:
            if rules.values[key].test:
                yield Mistake(f"list.{key}", "This value has a test, so “roll” would cast it without paying.")

    def known(self, sheet: Sheet) -> dict[str, Power]:
        return {key: power for key, power in self.list.items() if sheet.permanent(key) > 0}

    def unmet(self, sheet: Sheet, key: str) -> str | None:
        power, label = self.list[key], sheet.rules.label(key)
        if power.professions and not held(sheet).keys() & power.professions:
            names = map(sheet.rules.need(Professions).label, power.professions)
            return f"{label} needs the profession {listed(names, 'or')}."
        return shortfall(sheet, label, power.requires)

    def attempt(self, sheet: Sheet, key: str, modifier: int = 0) -> Attempt:
        rules = sheet.rules
        if key not in self.known(sheet):
            raise Refusal(f"{sheet.name} does not know {rules.label(key)}. Train it first.")
        if reason := self.unmet(sheet, key):
            raise Refusal(reason)
        if abs(modifier) > LARGEST_MODIFIER:
            raise Refusal(f"A modifier can be at most {LARGEST_MODIFIER:,} either way.")
        test, score = rules.spec.tests[self.test], sheet.value(key)
        if test.score:
            score = test.score.evaluate(lambda name: sheet.value(key if name == "value" else name))
        title = rules.label(key) + (f", {modifier:+}" if modifier else "")
        return Attempt(rules, test, key, title, score + modifier, None)
