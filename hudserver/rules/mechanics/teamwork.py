"""One leader rolls, and each helper adds to the test, up to a limit."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import listed
from hudserver.rules.schema import Bounds
from hudserver.rules.sheet import Sheet
from hudserver.rules.terms import Terms
from hudserver.rules.tests import LARGEST_MODIFIER
from hudserver.rules.wording import Phrase
from hudserver.text import counted

HELPED = Phrase("helped", "{name}, helped by {helpers},")

_MOST_NAMED = 4


class Teamwork(Mechanic, kw_only=True):
    key: ClassVar[str] = "teamwork"

    per_helper: Annotated[int, Bounds(1, LARGEST_MODIFIER)]
    most: Annotated[int, Bounds(1, LARGEST_MODIFIER)]

    def helped(self, terms: Terms, helpers: int) -> Terms:
        """The limit is on the help, not on the other modifiers or the target."""
        bonus = min(helpers * self.per_helper, self.most)
        return terms.plus(counted(helpers, "helper"), bonus) if helpers else terms


def with_helpers(leader: Sheet, helpers: Sequence[Sheet]) -> str:
    """Who acts, as the subject of a sentence."""
    names = [helper.name for helper in helpers]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} others"]
    return leader.rules.say(HELPED, name=leader.name, helpers=listed(names)) if names else leader.name
