"""Factions: who belongs to one, their ladder of ranks, and the officers who move reputation."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.rules.fields import Label, Price, Spec, ValueKey
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import fold, label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key, Mistake
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

JOINS = Phrase("faction_join", "{name} joins {faction}")
LEAVES = Phrase("faction_leave", "{name} leaves {faction}")
RANKED = Phrase("faction_rank", "{name} now holds the rank of {rank} in {faction}")
APPOINTED = Phrase("faction_officer", "{giver} makes {name} an officer of {faction}")
DISMISSED = Phrase("faction_officer_ended", "{name} is no longer an officer of {faction}")
LEADS = Phrase("faction_leader", "{giver} makes {name} a leader of {faction}")
NO_LONGER_LEADS = Phrase("faction_leader_ended", "{name} is no longer a leader of {faction}")
REPUTATION = Phrase("faction_reputation", "{giver} moves {name}'s standing{reason}: {change}, {reading}")

# The key, and the kind, of the trait that marks an officer. Its name is the profile's `faction`.
OFFICE = "office"

Step = Annotated[int, Bounds(1, 1_000_000)]


class Rank(Spec):
    label: Annotated[str, Bounds(1, 64)]
    price: Price = {}
    reputation: int | None = None


class Faction(Spec):
    """`ranks` go from the lowest up."""

    code: Annotated[str, Bounds(2, 2)]
    reputation: ValueKey
    label: Label = ""
    ranks: Annotated[list[Rank], Bounds(maximum=30)] = []

    def level_of(self, sheet: Sheet) -> int:
        """A member's place in `ranks`: -1 with no rank, or with one that later rules have dropped."""
        return level_among(self.ranks, sheet)


def level_among(ranks: list[Rank], sheet: Sheet) -> int:
    held = fold(sheet.character.profile.get("rank", ""))
    return next((level for level, rank in enumerate(ranks) if fold(rank.label) == held), -1)


class Factions(Mechanic, kw_only=True):
    """A character's profile holds its faction's key as `faction`, and its rank's label as `rank`."""

    key: ClassVar[str] = "factions"

    list: Annotated[dict[Key, Faction], Bounds(maximum=100)] = {}
    least_step: Step = 5
    most_step: Step = 10

    def label(self, key: str) -> str:
        return (self.list[key].label if key in self.list else "") or label_of(key)

    def of(self, sheet: Sheet) -> str | None:
        """The key of the character's faction, if it has one that the rules still list."""
        key = sheet.character.profile.get("faction")
        return key if key in self.list else None

    def office_of(self, sheet: Sheet) -> str | None:
        """The faction that the character may act for."""
        office = sheet.character.traits.get(OFFICE)
        serving = office and sheet.character.status == "active" and office.name == self.of(sheet)
        return self.of(sheet) if serving else None

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        if self.least_step > self.most_step:
            yield Mistake("least_step", f"This cannot be more than most_step, {self.most_step}.")
        for key, faction in self.list.items():
            if not faction.code.isalpha():
                yield Mistake(f"list.{key}.code", "Write two letters.")
            if len({fold(rank.label) for rank in faction.ranks}) < len(faction.ranks):
                yield Mistake(f"list.{key}.ranks", "Two ranks have the same label. Rename one of them.")

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        if office := self.office_of(sheet):
            yield "Officer of", self.label(office)

    def profile_text(self, field: str, stored: str) -> str | None:
        return self.label(stored) if field == "faction" and stored in self.list else None
