"""Spending a budget on a price list of raises and extra traits."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Annotated, ClassVar

from hudserver.dice.formula import Formula
from hudserver.features.creation.rules.draft import Answers, Field, Progress
from hudserver.features.creation.rules.kinds.points import warn_below_parent
from hudserver.features.creation.rules.kinds.traits import Slots
from hudserver.features.creation.rules.step import CreationStep
from hudserver.rules.fields import LARGEST_VALUE, Amount, Spec, ValueKey
from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.rules.schema import Bounds, Key, Mistake, Ref
from hudserver.rules.sheet import Sheet
from hudserver.text import counted

Positive = Annotated[int, Bounds(1, 1_000_000)]
_COUNTS_SUGGESTED = (1, 2, 3, 5, 10, 20, 30)


class Raise(Spec):
    """`cost` points buy `gain` of a value, or of any in a group. One at 0 takes at least `opening`."""

    cost: Positive
    value: ValueKey | None = None
    group: Annotated[str, Ref("groups")] | None = None
    gain: Positive = 1
    max: Amount = LARGEST_VALUE
    opening: Amount = 0


class ExtraSlots(Slots, kw_only=True):
    cost: Positive


class Purchases(CreationStep, kw_only=True):
    """An answer is the amount added to a value. Points left over are lost."""

    key: ClassVar[str] = "purchases"

    budget: Formula
    raises: Annotated[dict[Key, Raise], Bounds(maximum=50)] = {}
    slots: Annotated[dict[Key, ExtraSlots], Bounds(maximum=10)] = {}

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        for name, price in self.raises.items():
            if bool(price.value) == bool(price.group):
                yield Mistake(f"raises.{name}", "Give either a value or a group.")
            elif price.value and price.value in rules.pools:
                yield Mistake(f"raises.{name}.value", f"Raise its maximum: {maximum_of(price.value)}.")

    def rule(self, sheet: Sheet) -> str:
        return f"Spend up to {self.budget.evaluate(sheet.permanent):,} points on extras. The rest are lost."

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        rules, prices = sheet.rules, self._prices(sheet.rules)
        pools = {maximum_of(pool): rules.values[pool] for pool in rules.pools}
        costs = {key: prices[key].cost * (n // prices[key].gain) for key, n in _raises(given, prices)}
        extras = sum(s.cost for name, s in self.slots.items() for key in s.keys(name) if given.get(key))
        left = self.budget.evaluate(sheet.permanent) - sum(costs.values()) - extras
        for key, price in _owned_first(sheet, prices):
            named, now = pools.get(key, rules.values[key]), sheet.permanent(key)
            room = min(price.max, rules.values[key].max) - now
            most = max(0, min((left + costs.get(key, 0)) // price.cost, room // price.gain))
            amounts = {n * price.gain for n in (*_COUNTS_SUGGESTED, most) if n <= most}
            yield Field(
                key,
                named.label,
                "number",
                0,
                maximum=LARGEST_VALUE,
                detail=f"It is {now:,} without extras; +{price.gain:,} costs {counted(price.cost, 'point')}.",
                section=rules.group_label(price.group) if price.group else "",
                aliases=named.aliases,
                suggestions=sorted({0, *(n for n in amounts if now or n >= price.opening)}),
            )
        for name, slots in self.slots.items():
            cost = f"It costs {counted(slots.cost, 'point')}."
            yield from slots.fields(name, given, cost, "Extra traits", slots.samples(rules))

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        rules, prices = sheet.rules, self._prices(sheet.rules)
        budget = self.budget.evaluate(sheet.permanent)
        bought = _raises(progress.answers, prices)
        opened = [key for key, _ in bought if not sheet.permanent(key)]
        spent = sum(slots.cost * slots.apply(name, sheet, progress) for name, slots in self.slots.items())
        for key, amount in bought:
            price, label = prices[key], rules.label(key)
            if amount % price.gain:
                progress.note("lots", f"Points buy {label} {price.gain:,} at a time.", key)
            if amount < price.opening and not sheet.permanent(key):
                progress.note("opening", f"{label} is new to you, so it starts at {price.opening}.", key)
            spent += price.cost * -(-amount // price.gain)
            sheet.character.values[key] = sheet.stored(key) + amount
        for key, _ in bought:
            if (total := sheet.permanent(key)) > (most := min(prices[key].max, rules.values[key].max)):
                message = f"{rules.label(key)} would be {total:,}. A new character has at most {most:,}, before gear."
                progress.note("cap", message, key)
        warn_below_parent(sheet, progress, opened)
        if (left := progress.spend(budget, spent)) > 0:
            message = f"{progress.label}: {counted(left, 'point')} left, which will be lost."
            progress.note("unspent", message, severity="warning")

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        rules, answers = sheet.rules, Answers()
        trial = Sheet(deepcopy(sheet.character), rules)
        # A raise carries over to the values worked out from it, so those are measured after it.
        for key in sorted(self._prices(rules), key=lambda key: _depth(rules, key)):
            if (short := finished.permanent(key) - trial.permanent(key)) > 0:
                answers[key] = short
                trial.character.values[key] = trial.stored(key) + short
        for name, slots in self.slots.items():
            answers |= slots.infer(name, sheet, finished)
        return answers

    def _prices(self, rules: Ruleset) -> dict[str, Raise]:
        prices: dict[str, Raise] = {}
        for price in self.raises.values():
            keys = [price.value] if price.value else [rule.key for rule in rules.in_group(price.group or "")]
            prices |= dict.fromkeys(keys, price)
        return prices


def _raises(answers: Answers, prices: dict[str, Raise]) -> list[tuple[str, int]]:
    return [(key, n) for key, n in answers.items() if key in prices and isinstance(n, int) and n > 0]


def _owned_first(sheet: Sheet, prices: dict[str, Raise]) -> list[tuple[str, Raise]]:
    """Within a group, what earlier steps gave is the likeliest to be raised. This step cannot change it."""
    groups = list(dict.fromkeys(price.group for price in prices.values()))
    new = {key for key, price in prices.items() if price.group and not sheet.permanent(key)}
    return sorted(prices.items(), key=lambda each: (groups.index(each[1].group), each[0] in new))


def _depth(rules: Ruleset, key: str) -> int:
    formula = rules.values[key].formula
    return 1 + max((_depth(rules, name) for name in formula.names), default=0) if formula else 0
