"""Faction and rank on the staff's roster."""

from hudserver.features.factions.service import directory
from hudserver.rules.names import fold
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets.roster_columns import Column, Wanted, added_columns

_NONE = "none"


@added_columns
def _columns(game: Game) -> list[Column]:
    factions = directory.every(game)

    def faction(sheet: Sheet) -> str:
        found = directory.faction_among(factions, sheet.character)
        return found.label if found else ""

    def rank(sheet: Sheet) -> str:
        found = directory.faction_among(factions, sheet.character)
        return directory.membership_in(found, sheet).rank if found else ""

    def narrow(typed: str) -> Wanted:
        wanted = directory.find(game, typed) if fold(typed) == _NONE else directory.need(game, typed)
        return lambda sheet: directory.faction_among(factions, sheet.character) == wanted

    choices = {each.key: each.label for each in factions} | {_NONE: "No faction"}
    both = [Column("faction", "Faction", faction, choices, narrow), Column("rank", "Rank", rank)]
    return both if factions else []
