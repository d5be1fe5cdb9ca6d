"""A community's factions, the ruleset's and the GMs' alike, and who is in them. Anyone may read these."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import msgspec

from hudserver.errors import NotFound
from hudserver.features.factions.rules import OFFICE, Factions, Rank, level_among
from hudserver.loader import Hook
from hudserver.rules.character import Character
from hudserver.rules.names import did_you_mean, fold
from hudserver.rules.sheet import Sheet
from hudserver.services import personal_data
from hudserver.services.documents import CHARACTER, COMMUNITY_ID, ROSTER, member_id
from hudserver.services.game import Game
from hudserver.services.sheets.loose_names import meant
from hudserver.store.documents import Kind
from hudserver.text import one_line, quoted

NAME_LENGTH = 40
_BATCH = 1000


class FactionRecord(msgspec.Struct, omit_defaults=True):
    """A faction in play. Its key never changes, and `ranks` go from the lowest up."""

    key: str
    label: str
    ranks: list[Rank] = []
    # Whether anyone may join without an invitation.
    open: bool = False
    # Only a ruleset's factions have these three.
    from_rules: bool = False
    code: str = ""
    reputation: str | None = None

    @property
    def in_profile(self) -> str:
        """What its members' profiles hold. A sheet is shown from the rules alone, so the GMs' go by name."""
        return self.key if self.from_rules else self.label

    @property
    def names(self) -> set[str]:
        return {plain_name(each) for each in (self.key, self.label, self.code) if each}


class Membership(NamedTuple):
    """`position` counts from 0 for the lowest rank. A member with no rank has "" and -1."""

    faction: str
    rank: str
    position: int


# The GMs' factions, in one document for the community.
FOUNDED = personal_data.impersonal(Kind("factions", list[FactionRecord]))


def founded(game: Game) -> list[FactionRecord]:
    return game.tx.get(FOUNDED, COMMUNITY_ID) or []


def every(game: Game) -> list[FactionRecord]:
    """The ruleset's factions, and then the GMs'. One that later rules give the same key is taken over by them."""
    rule = game.rules.find(Factions) or Factions()
    listed = [
        FactionRecord(key, rule.label(key), each.ranks, True, True, each.code, each.reputation)
        for key, each in rule.list.items()
    ]
    return listed + [each for each in founded(game) if each.key not in rule.list]


# May refuse a change that lets more characters into a faction or, where the flag is set, into its higher ranks.
before_widening = Hook[Callable[[Game, str, bool], None]]("service")


def plain_name(typed: str) -> str:
    return fold(one_line(typed).replace("_", " ")).removeprefix("the ")


def find(game: Game, typed: str) -> FactionRecord | None:
    """By key, name or code. Case, spacing, ornaments and a leading “the” make no difference."""
    factions, name = every(game), plain_name(typed)
    by_key = (each for each in factions if each.key == typed)
    return next(by_key, None) or meant(name, ((known, each) for each in factions for known in each.names))


def need(game: Game, typed: str) -> FactionRecord:
    if faction := find(game, typed):
        return faction
    hint = did_you_mean(typed[:NAME_LENGTH], [each.label for each in every(game)])
    raise NotFound(f"There is no faction called {quoted(typed[:NAME_LENGTH])}.{hint}", field="faction")


def faction_among(factions: list[FactionRecord], character: Character) -> FactionRecord | None:
    held = character.profile.get("faction")
    if not held:
        return None
    exact = next((each for each in factions if each.in_profile == held), None)
    return exact or next((each for each in factions if each.from_rules and each.label == held), None)


def faction_of(game: Game, sheet: Sheet) -> FactionRecord | None:
    return faction_among(every(game), sheet.character) if "faction" in sheet.character.profile else None


def membership_in(faction: FactionRecord, sheet: Sheet) -> Membership:
    position = level_among(faction.ranks, sheet)
    return Membership(faction.key, faction.ranks[position].label if position >= 0 else "", position)


def membership(game: Game, sheet: Sheet) -> Membership | None:
    faction = faction_of(game, sheet)
    return membership_in(faction, sheet) if faction else None


def is_leader(sheet: Sheet) -> bool:
    """Whether a member may act for their faction."""
    character, office = sheet.character, sheet.character.traits.get(OFFICE)
    return bool(office and character.status == "active" and office.name == character.profile.get("faction"))


def members(game: Game, key: str) -> list[Sheet]:
    """Those in play, NPCs included, in name order. For showing only: open one with `game.sheet` to change it.

    It reads the whole roster, so keep it out of what players do all the time.
    """
    found = (each for faction, each in enrolled(game) if faction.key == key and each.status == "active")
    return [game.listed(each) for each in found]


def enrolled(game: Game) -> Iterator[tuple[FactionRecord, Character]]:
    """Every character that has a faction, the dead and the retired too."""
    factions = every(game)
    for page in game.tx.member_pages(ROSTER, size=_BATCH) if factions else ():
        for character in game.tx.browse(CHARACTER, [member_id(each) for each in page]):
            if faction := faction_among(factions, character):
                yield faction, character
