"""An object's faction and rank, as conditions."""

from hudserver.errors import Refusal
from hudserver.features.factions.rules import Factions
from hudserver.rules.names import did_you_mean, fold
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.text import quoted


def ladders(game: Game) -> dict[str, tuple[str, list[str]]]:
    """By key, each faction's label and its ranks from the lowest up."""
    rule = game.rules.find(Factions)
    known = rule.list.items() if rule else ()
    return {key: (rule.label(key), [rank.label for rank in each.ranks]) for key, each in known if rule}


def settled(game: Game, faction: str, rank: str) -> tuple[str, str]:
    """The faction's key and the rank's label, however they were typed."""
    if not faction:
        if rank:
            raise Refusal("Rank: Set the faction first.", field="rank")
        return "", ""
    known = ladders(game)
    key = next((key for key, (label, _) in known.items() if fold(faction) in (fold(key), fold(label))), None)
    if key is None:
        hint = did_you_mean(faction, [label for label, _ in known.values()])
        raise Refusal(f"Faction: There is no faction called {quoted(faction)}.{hint}", field="faction")
    label, ranks = known[key]
    found = next((each for each in ranks if fold(each) == fold(rank)), "")
    if rank and not found:
        raise Refusal(f"Rank: {label} has no rank {quoted(rank)}.{did_you_mean(rank, ranks)}", field="rank")
    return key, found


def lacking(game: Game, sheet: Sheet, faction: str, rank: str) -> str:
    """What it would take for the character to pass, or nothing if it does. Give it what `settled` gave."""
    label, ranks = ladders(game)[faction]
    profile = sheet.character.profile
    if profile.get("faction") != faction:
        return f"membership of {label}"
    high_enough = map(fold, ranks[ranks.index(rank) :]) if rank else None
    if high_enough and fold(profile.get("rank", "")) not in high_enough:
        return f"the rank of {rank} in {label}"
    return ""
