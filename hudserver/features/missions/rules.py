"""Missions: what they may pay, and the marks that show which a character has claimed."""

from collections.abc import Collection, Iterable
from typing import Annotated, ClassVar

from hudserver.rules.character import Character, Condition
from hudserver.rules.conditions import Kept, condition_kind
from hudserver.rules.fields import ValueKey
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.schema import Bounds
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

CLAIMED = Phrase("mission_claimed", "{name} completes the mission {title}: {reward}")

_MARK = condition_kind("mission:", ends=Kept())
_MOST_SHOWN = 5


class Missions(Mechanic, kw_only=True):
    """`balances` are the values that a mission may pay, besides items."""

    key: ClassVar[str] = "missions"

    balances: Annotated[list[ValueKey], Bounds(maximum=50)] = []

    def claimed(self, sheet: Sheet, mission_id: str) -> bool:
        return has_claimed(sheet.character, mission_id)

    def mark(self, sheet: Sheet, mission_id: str, title: str, now: int, open_ids: Collection[str]) -> None:
        """A closed mission never reopens, so its mark is kept only while the sheet shows it."""
        conditions = sheet.character.conditions
        conditions[_MARK + mission_id] = Condition(since=now, details={"title": title})
        for key in _marks(sheet)[:-_MOST_SHOWN]:
            if key.removeprefix(_MARK) not in {*open_ids, mission_id}:
                del conditions[key]

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        conditions = sheet.character.conditions
        if titles := [str(conditions[key].details.get("title", "")) for key in _marks(sheet)[-_MOST_SHOWN:]]:
            yield "Latest missions", "; ".join(reversed(titles))


def has_claimed(character: Character, mission_id: str) -> bool:
    return _MARK + mission_id in character.conditions


def _marks(sheet: Sheet) -> list[str]:
    """Oldest first."""
    conditions = sheet.character.conditions
    return sorted((key for key in conditions if key.startswith(_MARK)), key=lambda key: conditions[key].since)
