"""Keeping objects from buying for more than they, other objects or the shop sell for."""

from contextlib import suppress

from hudserver.errors import Refusal
from hudserver.features.objects.rules import profit
from hudserver.features.objects.rules.settings import Behaviour, behaviour_of
from hudserver.features.objects.service import documents
from hudserver.features.objects.service.documents import WorldObject
from hudserver.services.game import Game

# The settings that say what a deal is, and how often it can be had.
TERMS = ("price", "sells", "gives", "test", "cooldown", "fail_cooldown", "weekly", "stock")


def require_no_endless_gain(game: Game, thing: WorldObject, rule: Behaviour) -> None:
    own = profit.endless_deals(rule)
    if not any(each.price for each in own):
        return
    others = list(profit.deals_in_rules(game.rules))
    for other in documents.stored(game):
        if other.id != thing.id and {"sells", "gives"} & other.settings.keys():
            # One that later rules have broken sells nothing.
            with suppress(Refusal):
                others += profit.endless_deals(behaviour_of(game.rules, other.settings))
    if gain := profit.gain_from(game.rules, own, others):
        raise Refusal(
            f"With the prices here, in the shop and at other objects, a player could gain {gain} without end. "
            "Change the price, or first give this a cooldown, a weekly cap or a stock."
        )


def pays_out(rule: Behaviour) -> bool:
    """Whether it gives a balance for a price. Only these are checked at each use, as prices elsewhere change."""
    deals = profit.endless_deals(rule)
    return any(each.price and not is_item for each in deals for is_item, _ in each.goods)
