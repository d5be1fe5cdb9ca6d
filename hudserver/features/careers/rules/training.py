"""Budgets that buy a group's values one point for one, in creation or later."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.errors import Refusal
from hudserver.features.careers.rules.powers import Powers
from hudserver.rules.fields import ValueKey
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Mistake, Ref
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

TRAINS = Phrase("trains", "{name} trains: {value}, {budget}")


class Training(Mechanic, kw_only=True):
    """`budgets` names, by group, the value that pays. It shows what is left."""

    key: ClassVar[str] = "training"

    budgets: Annotated[dict[Annotated[str, Ref("groups")], ValueKey], Bounds(1, 10)]

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        for group, budget in self.budgets.items():
            if budget in rules.pools or rules.values[budget].group in self.budgets:
                yield Mistake(f"budgets.{group}", "A budget cannot be a pool, or something that is trained.")

    def unmet(self, sheet: Sheet, key: str) -> str | None:
        powers = sheet.rules.find(Powers)
        return powers.unmet(sheet, key) if powers and key in powers.list else None

    def room(self, sheet: Sheet, key: str) -> int:
        """The most points that could go into a value now."""
        rule = sheet.rules.values[key]
        most = min(rule.max - sheet.permanent(key), sheet.permanent(self.budgets[rule.group]))
        return 0 if self.unmet(sheet, key) else max(0, most)

    def train(self, sheet: Sheet, key: str, points: int) -> str:
        rules = sheet.rules
        budget = self.budgets.get(rules.values[key].group)
        if budget is None:
            raise Refusal(f"{rules.label(key)} cannot be trained.")
        if points < 1:
            raise Refusal("Spend at least 1 point. Points that are spent do not come back.")
        if reason := self.unmet(sheet, key):
            raise Refusal(reason)
        sheet.add(key, points)
        sheet.pay({budget: points})
        return rules.say(TRAINS, name=sheet.name, value=sheet.reading(key), budget=sheet.reading(budget))

    def budget_keys(self) -> Iterable[str]:
        return self.budgets.values()
