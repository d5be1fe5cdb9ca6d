"""What stipends need to know about factions and ranks."""

from hudserver.errors import Refusal
from hudserver.features.factions.rules import Factions
from hudserver.rules.names import did_you_mean, fold, label_of
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.text import quoted


def _factions(game: Game) -> Factions:
    return game.current_rules.find(Factions) or Factions()


def choices(game: Game) -> dict[str, str]:
    """Each faction's label, by key."""
    rule = _factions(game)
    return {key: rule.label(key) for key in rule.list}


def checked(game: Game, faction: str, rank: str) -> tuple[str, str]:
    """The faction's key and the rank's label, from what was typed. Either may be empty."""
    if not fold(faction):
        if fold(rank):
            raise Refusal("A rank belongs to a faction, so choose the faction too.", field="faction")
        return "", ""
    labels = choices(game)
    key = next((key for key, label in labels.items() if fold(faction) in (fold(key), fold(label))), None)
    if key is None:
        hint = did_you_mean(faction, labels.values())
        raise Refusal(f"There is no faction called {quoted(faction)}.{hint}", field="faction")
    ranks = {fold(each.label): each.label for each in _factions(game).list[key].ranks}
    if fold(rank) and fold(rank) not in ranks:
        known = f"Its ranks: {', '.join(ranks.values())}." if ranks else "It has no ranks."
        raise Refusal(f"{labels[key]} has no rank called {quoted(rank)}. {known}", field="rank")
    return key, ranks.get(fold(rank), "")


def describe(game: Game, faction: str, rank: str) -> str:
    if not faction:
        return "everyone"
    label = choices(game).get(faction) or f"{label_of(faction)} (which no longer exists)"
    return f"{label}, from {rank} up" if rank else label


def rank_number(game: Game, sheet: Sheet) -> int:
    rule = _factions(game)
    key = rule.of(sheet)
    return rule.list[key].level_of(sheet) + 1 if key else 0


def qualifies(game: Game, sheet: Sheet, faction: str, least_rank: str) -> bool:
    if not faction:
        return True
    rule = _factions(game)
    if rule.of(sheet) != faction:
        return False
    reached = rule.list[faction].ranks[: rank_number(game, sheet)]
    return not least_rank or any(fold(each.label) == fold(least_rank) for each in reached)
