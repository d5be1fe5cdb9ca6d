"""What GMs award, the pool that players give from, and the amounts and reasons that the menus offer."""

from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar

from hudserver.errors import Refusal
from hudserver.rules.fields import Label, Spec, ValueKey
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key, Mistake, Ref
from hudserver.rules.wording import Phrase

AWARD = Phrase("award", "{giver} awards {names}{reason}: {amount} {balance}")
GIVE = Phrase("give", "{giver} gives {names}{reason}: {amount} {balance}")

Points = Annotated[int, Bounds(1, 1_000_000)]


class Merit(Spec):
    """A reason on the checklist. It cannot be ticked together with those that it `excludes`."""

    amount: Points
    label: Label = ""
    text: Annotated[str, Bounds(maximum=200)] = ""
    excludes: list[Annotated[str, Ref("awards.checklist")]] = []


class Awards(Mechanic, kw_only=True):
    key: ClassVar[str] = "awards"

    balance: ValueKey
    pool: ValueKey | None = None
    amounts: list[Points] = []
    reasons: list[Label] = []
    checklist: Annotated[dict[Key, Merit], Bounds(maximum=20)] = {}

    def label(self, merit: str) -> str:
        return self.checklist[merit].label or label_of(merit)

    def optional_settings(self) -> Iterable[str]:
        return ["keep_starting_goods"] if self.pool else []

    def every_reason(self) -> list[str]:
        return list(dict.fromkeys([*map(self.label, self.checklist), *self.reasons]))

    def clash(self, merit: str, ticked: Iterable[str]) -> str | None:
        """One of those ticked that rules this merit out."""
        excludes = self.checklist[merit].excludes
        return next((key for key in ticked if key in excludes or merit in self.checklist[key].excludes), None)

    def total(self, ticked: Sequence[str]) -> int:
        for position, merit in enumerate(ticked):
            if merit in ticked[:position]:
                raise Refusal(f"“{self.label(merit)}” counts only once.")
            if other := self.clash(merit, ticked[:position]):
                raise Refusal(f"“{self.label(other)}” and “{self.label(merit)}” exclude each other.")
        return sum(self.checklist[merit].amount for merit in ticked)

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        if self.pool == self.balance:
            yield Mistake("pool", "The pool must be another value than the balance.")

    def roster_keys(self) -> Iterable[str]:
        return [self.balance]
