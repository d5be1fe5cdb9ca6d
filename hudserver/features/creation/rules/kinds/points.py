"""Sharing a budget among a group of values, one point for one."""

from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar, Literal

from hudserver.dice.formula import Formula
from hudserver.features.creation.rules.draft import Answers, Field, Progress
from hudserver.features.creation.rules.step import CreationStep
from hudserver.rules.fields import Amount, ValueKey
from hudserver.rules.ruleset import Ruleset, ValueRule
from hudserver.rules.schema import Bounds, Mistake, Ref
from hudserver.rules.sheet import Sheet
from hudserver.text import counted

_MOST_SUGGESTED = 9


class Points(CreationStep, kw_only=True):
    """An answer is the number stored. Each value starts at `free`, at no cost, and `max` counts a race's bonus."""

    key: ClassVar[str] = "points"

    group: Annotated[str, Ref("groups")]
    budget: Formula
    max: Amount
    min: Amount = 0
    free: Amount = 0
    leftover: Literal["refused", "lost"] = "refused"
    bank: ValueKey | None = None
    amounts: Annotated[list[Amount], Bounds(maximum=8)] = []
    spread: Annotated[list[Amount], Bounds(maximum=20)] = []

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        count = len(rules.in_group(self.group))
        if not self.free <= self.min <= self.max:
            yield Mistake("min", f"This must be from free ({self.free}) to max ({self.max}).")
        if any(rule.formula for rule in rules.in_group(self.group)):
            yield Mistake("group", "Points cannot go into a group whose values have formulas.")
        if len(self.spread) > count:
            yield Mistake("spread", f"Give at most one number for each of the group's {count} values.")
        if not self.budget.names and self.leftover == "refused" and not self.bank:
            low, high = count * (self.min - self.free), count * (self.max - self.free)
            if not low <= self.budget.evaluate(lambda _: 0) <= high:
                yield Mistake("budget", f"Nobody could spend exactly this. Use {low:,} to {high:,}.")

    def rule(self, sheet: Sheet) -> str:
        return f"Share out {self._budget(sheet):,} points. {self._range()}"

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        spent = sum(self._cost(given.get(rule.key)) for rule in self._values(sheet))
        left = self._budget(sheet) - spent
        for rule in self._values(sheet):
            bonus = self._bonus(sheet, rule.key)
            most = max(self.min, min(self.max, rule.max) - bonus)
            affordable = max(self.min, min(most, self.free + self._cost(given.get(rule.key)) + left))
            amounts = self.amounts or range(self.min, min(most, self.min + _MOST_SUGGESTED - 1) + 1)
            notes = [f"Your race adds {bonus}."] if bonus else []
            if rule.parent:
                notes.append(f"With no points, you roll {sheet.reading(rule.parent)}.")
            yield Field(
                rule.key,
                rule.label,
                "number",
                self.min,
                minimum=self.min,
                maximum=most,
                rule=self._range() + (f" That counts the {bonus} from your race." if bonus else ""),
                detail=" ".join(notes),
                aliases=rule.aliases,
                suggestions=sorted(
                    {self.min, affordable, *(n for n in amounts if self.min < n < affordable)}
                ),
            )

    def spreads(self) -> Sequence[Sequence[int]]:
        """House rules may lower the limits or the budget under a shipped spread, which is then not offered."""
        legal = all(self.min <= amount <= self.max for amount in self.spread)
        cost = sum(map(self._cost, self.spread))
        affordable = self.budget.names or cost <= self.budget.evaluate(lambda _: 0)
        return [self.spread] if self.spread and legal and affordable else []

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        numbers = progress.numbers()
        left = progress.spend(self._budget(sheet), sum(self._cost(n) for n in numbers.values()))
        sheet.character.values |= {k: n for k, n in numbers.items() if n or k in sheet.character.values}
        unspent = f"{progress.label}: {counted(left, 'point')} left"
        if left > 0 and self.bank:
            sheet.add_clamped(self.bank, left)
        elif left > 0 and self.leftover == "lost":
            progress.note("unspent", f"{unspent}, which will be lost.", severity="warning")
        elif left > 0:
            message = f"{unspent}. All {progress.budget:,} must be spent."
            progress.note("unspent", message, severity="unfinished")
        warn_below_parent(sheet, progress, [key for key, amount in numbers.items() if amount])

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        wanted = {}
        for rule in self._values(sheet):
            bonus = self._bonus(sheet, rule.key)
            wanted[rule.key] = min(finished.permanent(rule.key), self.max) - bonus
        # What the budget cannot cover is left for a later step to pay for, or to be found wanting.
        excess = sum(self._cost(n) for n in wanted.values()) - self._budget(sheet)
        for floor in (max(self.min, 1), self.min):
            for key in sorted(wanted, key=lambda key: -wanted[key]):
                cut = max(0, min(excess, wanted[key] - floor))
                wanted[key] -= cut
                excess -= cut
        return dict(wanted)

    def _values(self, sheet: Sheet) -> list[ValueRule]:
        return sheet.rules.in_group(self.group)

    def _budget(self, sheet: Sheet) -> int:
        return self.budget.evaluate(sheet.permanent)

    def _bonus(self, sheet: Sheet, key: str) -> int:
        return sheet.permanent(key) - sheet.stored(key)

    def _cost(self, answer: object) -> int:
        return max(0, (answer if isinstance(answer, int) else self.min) - self.free)

    def _range(self) -> str:
        return f"A new character has from {self.min:,} to {self.max:,} in each."


def warn_below_parent(sheet: Sheet, progress: Progress, keys: Iterable[str]) -> None:
    for key in keys:
        if (parent := sheet.rules.values[key].parent) and sheet.value(key) < sheet.value(parent):
            message = (
                f"{sheet.reading(key)} is below {sheet.reading(parent)}, which you would roll without it."
            )
            progress.note("below_parent", message, key, "warning")
