"""Starting money and gear cannot be farmed: a player's later characters can spend theirs, but not pass it on.

The rule goes by worth, so it also covers what the money buys, and it lets a trade at a fair price through.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import islice

from hudserver.errors import Refusal
from hudserver.features.gear.rules.goods import Goods
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.rules.worth import KEPT, SPARED, counts, price_of, worth_of
from hudserver.features.gear.service.gains import gains
from hudserver.rules.character import Condition
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet, is_living
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.store.events import LEDGER, Event
from hudserver.store.log import EventFilter

# An avatar can pass on this much of a later character's goods, once, so that it can tip and pay its way.
_POCKET_MONEY_PERCENT = 10
_MOST_EVENTS_READ = 2000
# Goods that leave a sheet in these are not used up: they are staked, put back, or taken by staff or new rules.
_NOT_USING = ("fight", "undo")
_TAKING = ("adjust", "confiscation", "adapted")


def mark(game: Game, sheet: Sheet, also: Collection[str] = ()) -> list[str]:
    """Marks a new character that is not its avatar's first, and gives a sentence for its player.

    `also` are balances that change hands without being tradeable. What retired and dead characters have taken
    out of play is set against the mark, so a player who starts over loses nothing.
    """
    ids = game.avatar(sheet.avatar).characters if sheet.avatar else [sheet.id]
    earlier, gear = roster.browse(game, ids[: ids.index(sheet.id)]), sheet.rules.find(Gear)
    if not earlier or not game.settings.keep_starting_goods:
        return []
    keys = [*(gear.tradeable if gear else ()), *also]
    start = +_worth(sheet, keys)
    allowed = Counter({key: amount * _POCKET_MONEY_PERCENT // 100 for key, amount in start.items()})
    for each in earlier:
        allowed.subtract(_marked(each, SPARED))
        if not is_living(each):
            allowed.update(_worth(each, keys) - _marked(each, KEPT))
    spared = start & allowed
    kept = start - spared
    for name, amounts in ((KEPT, kept), (SPARED, spared)):
        if amounts:
            sheet.character.conditions[name] = Condition(game.now, details=dict(amounts))
    if not kept:
        return []
    return [
        f"As this is not your first character, starting money and gear worth {sheet.rules.amounts(kept)} "
        "can be spent and used, but not passed on"
    ]


def require_spare(game: Game, sheet: Sheet, given: Goods, received: Goods | None = None) -> None:
    """Call it before the goods move. Refuses if they would come out of what the character must keep."""
    kept = _marked(sheet, KEPT)
    if not (given and kept and game.settings.keep_starting_goods):
        return
    rules, received = sheet.rules, received or Goods()
    spare = _worth(sheet, kept)
    spare.subtract(kept)
    cost = worth_of(rules, given.balances, counts(given.items))
    cost.subtract(worth_of(rules, received.balances, counts(received.items)))
    # Something with no known worth may have been bought with the starting money.
    unknown = _has_unknown_worth(rules, kept, given.balances, counts(given.items))
    at_stake = [key for key in kept if unknown or cost[key] > 0]
    if any(spare[key] < cost[key] for key in at_stake):
        spare.update(_gone(game, sheet, kept) & kept)
    if short := [key for key in at_stake if spare[key] < cost[key]]:
        most = rules.amounts({key: max(0, spare[key]) for key in short})
        raise Refusal(
            f"{sheet.name} is not their player's first character, so the money and gear that they began with are for "
            f"their own use. They can pass on {most} for now, counting gear at the shop's prices. "
            "What they earn adds to that."
        )


def _marked(sheet: Sheet, name: str) -> Counter[str]:
    details = sheet.character.conditions.get(name, Condition()).details
    return Counter({key: n for key, n in details.items() if isinstance(n, int) and key in sheet.rules.values})


def _worth(sheet: Sheet, keys: Collection[str]) -> Counter[str]:
    total = worth_of(sheet.rules, {key: sheet.permanent(key) for key in keys}, counts(sheet.character.items))
    return Counter({key: total[key] for key in keys})


def _has_unknown_worth(
    rules: Ruleset, keys: Collection[str], balances: Mapping[str, int], items: Mapping[str, int]
) -> bool:
    """Whether any of the goods that have a positive amount cannot be priced in those balances."""
    gear = rules.find(Gear)
    others = (key for key in (gear.tradeable if gear else ()) if key not in keys)
    unpriced = (kind for kind in items if not any(price_of(rules, kind).get(key) for key in keys))
    return any(balances.get(key, 0) > 0 for key in others) or any(items[kind] > 0 for kind in unpriced)


def _gone(game: Game, sheet: Sheet, kept: Counter[str]) -> Counter[str]:
    """How much of `kept` is gone, and so need not be made up out of earnings.

    Ammunition, medicine and the like come out of it first. A fine does only once the earnings have run out, so
    that taking back a mistaken grant frees nothing.
    It is read from the ledger when it matters, so that no other action has to keep count.
    """
    used: Counter[str] = Counter()
    # Losses at objects are set against wins, or a game of chance would turn starting money into winnings.
    at_objects: Counter[str] = Counter()
    taken: Counter[str] = Counter()
    # The ledger is read from the newest event back, so this is the worth just after the one in hand.
    worth, undone = _worth(sheet, kept), set()
    for event in islice(game.log.every(EventFilter(character=sheet.id, logs=(LEDGER,))), _MOST_EVENTS_READ):
        own = gains(event, sheet.id)
        change = worth_of(sheet.rules, *own)
        undone.add(event.facts.get("undoes"))
        if event.receipt in undone or event.kind in _NOT_USING or _has_unknown_worth(sheet.rules, kept, *own):
            pass
        elif event.kind in _TAKING:
            taken |= Counter({key: max(0, kept[key] - worth[key]) + used[key] for key in -change})
        elif event.kind == "object":
            at_objects.subtract(change)
        else:
            used += -change & _lost_by_all(sheet.rules, event)
        worth.subtract(change)
    return (used + +at_objects) | taken


def _lost_by_all(rules: Ruleset, event: Event) -> Counter[str]:
    """Nothing, for an event that only moves goods."""
    total: Counter[str] = Counter()
    for character in event.characters:
        total.subtract(worth_of(rules, *gains(event, character)))
    return total
