"""Achievements: honours that a GM puts on a sheet. They change no number."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.errors import Refusal
from hudserver.rules.character import Trait
from hudserver.rules.fields import Label
from hudserver.rules.mechanic import CardSection, Mechanic
from hudserver.rules.names import key_of
from hudserver.rules.schema import Bounds
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

ACHIEVED = Phrase("achievement", "{giver} honours {names} with {title}: achievement earned")
WITHDRAWN = Phrase("achievement_removed", "{giver} takes {title} from {name}: achievement removed")

_KIND = "achievement"


class Achievements(Mechanic, kw_only=True):
    key: ClassVar[str] = "achievements"

    titles: Annotated[list[Label], Bounds(maximum=100)] = []
    most: Annotated[int, Bounds(1, 500)] = 100

    def held(self, sheet: Sheet) -> list[str]:
        return [trait.name for trait in sheet.character.traits.values() if trait.kind == _KIND]

    def has(self, sheet: Sheet, title: str) -> bool:
        return _slot(title) in sheet.character.traits

    def add(self, sheet: Sheet, title: str) -> None:
        if len(self.held(sheet)) >= self.most:
            raise Refusal(f"{sheet.name} has {self.most} achievements, which is the most that a sheet holds.")
        sheet.character.traits[_slot(title)] = Trait(_KIND, title)

    def remove(self, sheet: Sheet, title: str) -> str:
        """Gives the title as it stood on the sheet."""
        if not self.has(sheet, title):
            raise Refusal(f"{sheet.name} has no such achievement.")
        return sheet.character.traits.pop(_slot(title)).name

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        if held := self.held(sheet):
            yield "Achievements", "; ".join(held)

    def card_sections(self) -> Iterable[CardSection]:
        return [CardSection("achievement", order=40)]


def _slot(title: str) -> str:
    return f"{_KIND}:{key_of(title)}"
