"""A pool that GMs move up or down as the story strikes a character."""

from typing import Annotated, ClassVar

from hudserver.rules.fields import PoolKey
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.schema import Bounds
from hudserver.rules.wording import Phrase

SHIFT = Phrase("shift", "{giver} shifts {name}'s {label} by {amount}{reason}: {pool}")


class Shifts(Mechanic, kw_only=True):
    key: ClassVar[str] = "shifts"

    pool: PoolKey
    amounts: Annotated[list[int], Bounds(maximum=10)] = []
