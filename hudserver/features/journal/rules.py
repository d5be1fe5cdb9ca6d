"""A profile that grows by notes. Nothing in it is ever rewritten."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.errors import Refusal
from hudserver.rules.character import Trait
from hudserver.rules.mechanic import CardSection, Mechanic
from hudserver.rules.schema import Bounds
from hudserver.rules.sheet import Sheet
from hudserver.rules.traits import traits_of
from hudserver.text import checked

_NOTE = "note"
_ON_THE_SHEET = 3


class Journal(Mechanic, kw_only=True):
    key: ClassVar[str] = "journal"

    most: Annotated[int, Bounds(1, 500)] = 200
    length: Annotated[int, Bounds(1, 900)] = 500

    def notes(self, sheet: Sheet) -> list[Trait]:
        return sorted(traits_of(sheet, _NOTE).values(), key=lambda note: int(note.details["number"]))

    def add(self, sheet: Sheet, text: str, now: int) -> Trait:
        notes = self.notes(sheet)
        if len(notes) >= self.most:
            raise Refusal(f"A profile can have at most {self.most} notes.")
        number = int(notes[-1].details["number"]) + 1 if notes else 1
        text = checked(text, _NOTE, self.length)
        note = Trait(_NOTE, f"Note {number}", text, details={"number": number, "time": now})
        sheet.character.traits[f"{_NOTE}:{number}"] = note
        return note

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        return [(note.name, note.text) for note in self.notes(sheet)[-_ON_THE_SHEET:]]

    def card_sections(self) -> Iterable[CardSection]:
        return [CardSection(_NOTE, order=50, numbers=("time",), place=self._from_card, written_as_text=True)]

    def _from_card(self, sheet: Sheet, trait: Trait, settings: dict[str, str]) -> str:
        number = len(traits_of(sheet, _NOTE)) + 1
        trait.name, trait.text = f"Note {number}", checked(trait.name, _NOTE, self.length)
        trait.details = {"number": number, "time": trait.details.get("time", 0)}
        return f"{_NOTE}:{number}"
