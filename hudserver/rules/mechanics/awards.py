"""What GMs award, and the amounts and reasons that their menus offer."""

from typing import Annotated, ClassVar

from hudserver.rules.fields import Label, ValueKey
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.schema import Bounds
from hudserver.rules.wording import Phrase

AWARD = Phrase("award", "{giver} awards {names}{reason}: {amount} {balance}")


class Awards(Mechanic, kw_only=True):
    key: ClassVar[str] = "awards"

    balance: ValueKey
    amounts: list[Annotated[int, Bounds(1, 1_000_000)]] = []
    reasons: list[Label] = []
