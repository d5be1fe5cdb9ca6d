"""Words that stand beside a group's numbers on the sheet, such as “Average” for 5."""

from typing import Annotated, ClassVar

from hudserver.rules.fields import Label
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.schema import Bounds, Ref


class RankWords(Mechanic, kw_only=True):
    """Each list starts at 1. A number past either end takes the nearest word."""

    key: ClassVar[str] = "rank_words"

    groups: dict[Annotated[str, Ref("groups")], Annotated[list[Label], Bounds(1, 100)]]

    def word(self, group: str, number: int) -> str:
        words = self.groups.get(group)
        return words[min(max(number, 1), len(words)) - 1] if words else ""

    def rank_word(self, group: str, number: int) -> str:
        return self.word(group, number)
