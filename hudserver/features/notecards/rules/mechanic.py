"""How a game's sheets are laid out on notecards. Without this table they follow the game's groups."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.features.creation.rules.findings import review_rows
from hudserver.rules.fields import Label, Spec, ValueKey
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key, Mistake, Ref
from hudserver.rules.sheet import Sheet

GroupKey = Annotated[str, Ref("groups")]
Unit = Annotated[str, Bounds(1, 4)]


class Section(Spec):
    """A heading of the card's own, for groups and then for single values or pools."""

    label: Label = ""
    groups: list[GroupKey] = []
    values: list[ValueKey] = []


class Notecard(Mechanic, kw_only=True):
    """`hints` are key words of the blank sheet's instructions. `dates` names where a year's day is kept."""

    key: ClassVar[str] = "notecard"

    name_frame: Annotated[list[Label], Bounds(maximum=2)] = []
    profile: list[Key] = []
    labels: dict[Key, Label] = {}
    dates: dict[Key, Key] = {}
    sections: Annotated[dict[Key, Section], Bounds(maximum=50)] = {}
    headings: Annotated[dict[Key, list[Label]], Bounds(maximum=100)] = {}
    dotted: list[GroupKey] = []
    percent: list[GroupKey] = []
    units: dict[ValueKey, Unit] = {}
    hints: list[Annotated[str, Bounds(4, 64)]] = []

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        if len(self.name_frame) == 1 or not all(map(is_frame, self.name_frame)):
            yield Mistake("name_frame", "Give what stands before and after the name, in box-drawing signs.")
        for key, unit in self.units.items():
            if unit != "%" and not unit.isalpha():
                yield Mistake(f"units.{key}", "A unit is letters, or %.")

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        return review_rows(sheet)


def is_frame(text: str) -> bool:
    return bool(text) and all("\u2500" <= each <= "\u25ff" for each in text)
