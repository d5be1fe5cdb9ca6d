"""Perks: positive backgrounds that are bought in play, with a GM's approval."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.errors import Refusal
from hudserver.rules.character import Trait
from hudserver.rules.fields import Price
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import fold, key_of
from hudserver.rules.schema import Bounds
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

PERK = Phrase("perk", "{giver} approves the perk {perk} for {name}: {cost} spent")

_KIND = "background"


class Perks(Mechanic, kw_only=True):
    key: ClassVar[str] = "perks"

    price: Price
    most: Annotated[int, Bounds(1, 100)] = 20

    def held(self, sheet: Sheet) -> list[Trait]:
        return [trait for trait in sheet.character.traits.values() if trait.details.get("perk")]

    def buy(self, sheet: Sheet, name: str) -> None:
        traits, slot = sheet.character.traits, f"{_KIND}:{key_of(name)}"
        if slot in traits or any(
            (each.kind, fold(each.name)) == (_KIND, fold(name)) for each in traits.values()
        ):
            raise Refusal(f"{sheet.name} already has that background.")
        if len(self.held(sheet)) >= self.most:
            raise Refusal(f"A character can have at most {self.most} perks.")
        sheet.pay(self.price)
        traits[slot] = Trait(_KIND, name, tags=["positive"], details={"perk": 1})

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        if held := self.held(sheet):
            yield "Perks", ", ".join(trait.name for trait in held)
