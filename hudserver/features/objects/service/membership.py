"""An object's faction and rank, as conditions."""

from hudserver.errors import Refusal
from hudserver.features.factions import service as factions
from hudserver.rules.names import did_you_mean
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets.loose_names import meant
from hudserver.text import quoted


def faction_names(game: Game) -> list[str]:
    return [each.label for each in factions.every(game)]


def ranks_of(game: Game, faction: str) -> list[str]:
    """From the lowest up."""
    found = factions.find(game, faction) if faction else None
    return [rank.label for rank in found.ranks] if found else []


def settled(game: Game, faction: str, rank: str) -> tuple[str, str]:
    """The faction's key and the rank's label, however they were typed."""
    if not faction:
        if rank:
            raise Refusal("Rank: Set the faction first.", field="rank")
        return "", ""
    found = factions.find(game, faction)
    if found is None:
        hint = did_you_mean(faction, faction_names(game))
        raise Refusal(f"Faction: There is no faction called {quoted(faction)}.{hint}", field="faction")
    ranks = ranks_of(game, found.key)
    label = meant(rank, ((each, each) for each in ranks)) or ""
    if rank and not label:
        hint = did_you_mean(rank, ranks)
        raise Refusal(f"Rank: {found.label} has no rank {quoted(rank)}.{hint}", field="rank")
    return found.key, label


def lacking(game: Game, sheet: Sheet, faction: str, rank: str) -> str:
    """What it would take for the character to pass, or nothing if it does. Give it what `settled` gave."""
    label, member = factions.need(game, faction).label, factions.membership(game, sheet)
    if member is None or member.faction != faction:
        return f"membership of {label}"
    if rank and member.position < ranks_of(game, faction).index(rank):
        return f"the rank of {rank} in {label}"
    return ""
