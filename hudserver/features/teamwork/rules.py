"""One leader rolls, and each helper adds to the test, up to a limit."""

from typing import Annotated, ClassVar

from hudserver.rules.checks import LARGEST_MODIFIER
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.schema import Bounds
from hudserver.rules.terms import Terms
from hudserver.text import counted


class Teamwork(Mechanic, kw_only=True):
    key: ClassVar[str] = "teamwork"

    per_helper: Annotated[int, Bounds(1, LARGEST_MODIFIER)]
    most: Annotated[int, Bounds(1, LARGEST_MODIFIER)]

    def helped(self, terms: Terms, helpers: int) -> Terms:
        """The limit is on the help, not on the other modifiers or the target."""
        bonus = min(helpers * self.per_helper, self.most)
        return terms.plus(counted(helpers, "helper"), bonus) if helpers else terms
