"""The numbers that a GM may change in play, such as luck or the gravity that a character is under."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.rules.fields import ValueKey
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.rules.schema import Bounds, Mistake
from hudserver.rules.wording import Phrase

ALTERS = Phrase("alters", "{actor} changes {names}{reason}: {value} is now {number}")


class Alterations(Mechanic, kw_only=True):
    key: ClassVar[str] = "alterations"

    values: Annotated[list[ValueKey], Bounds(1, 100)]

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        for key in self.values:
            if key in rules.pools:
                yield Mistake("values", f"A pool is hurt and healed. Name its maximum: {maximum_of(key)}.")
