"""What stipends need to know about factions and ranks."""

from hudserver.errors import NotFound, Refusal
from hudserver.features.factions import service as factions
from hudserver.rules.names import fold, label_of
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets.loose_names import meant
from hudserver.text import quoted


def choices(game: Game) -> dict[str, str]:
    """Each faction's label, by key."""
    return {each.key: each.label for each in factions.every(game)}


def checked(game: Game, faction: str, rank: str) -> tuple[str, str]:
    """The faction's key and the rank's label, from what was typed. Either may be empty."""
    if not fold(faction):
        if fold(rank):
            raise Refusal("A rank belongs to a faction, so choose the faction too.", field="faction")
        return "", ""
    try:
        found = factions.need(game, faction)
    except NotFound as missing:
        raise Refusal(str(missing), field="faction") from None
    ranks = [each.label for each in found.ranks]
    label = meant(rank, ((each, each) for each in ranks)) or ""
    if fold(rank) and not label:
        known = f"Its ranks: {', '.join(ranks)}." if ranks else "It has no ranks."
        raise Refusal(f"{found.label} has no rank called {quoted(rank)}. {known}", field="rank")
    return found.key, label


def describe(game: Game, faction: str, rank: str) -> str:
    if not faction:
        return "everyone"
    found = factions.find(game, faction)
    if found is None:
        return f"nobody, as the faction {label_of(faction)} no longer exists"
    if rank and _position(found, rank) is None:
        return f"nobody, as {found.label} no longer has the rank {rank}"
    return f"{found.label}, from {rank} up" if rank else found.label


def rank_number(game: Game, sheet: Sheet) -> int:
    member = factions.membership(game, sheet)
    return member.position + 1 if member else 0


def qualifies(game: Game, member: factions.Membership | None, faction: str, least_rank: str) -> bool:
    if not faction:
        return True
    if member is None or member.faction != faction:
        return False
    least = _position(factions.need(game, faction), least_rank) if least_rank else -1
    return least is not None and member.position >= least


def _position(faction: factions.FactionRecord, rank: str) -> int | None:
    return next((number for number, each in enumerate(faction.ranks) if fold(each.label) == fold(rank)), None)
