"""Finding a deal that a player could repeat without end, and gain by on every round."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from hudserver.features.advancement.rules import Advancement
from hudserver.features.gear.rules.mechanic import Gear, unsold
from hudserver.features.objects.rules.goods import Bundle, balances_of
from hudserver.features.objects.rules.settings import Behaviour
from hudserver.rules.inventory import item_label
from hudserver.rules.ruleset import Ruleset

# A round of more deals than this is not looked for.
_LONGEST_ROUND = 5

# Whether it is an item, and its key. A balance and an item may share a key.
Good = tuple[bool, str]
Amounts = dict[Good, Fraction]


@dataclass(frozen=True)
class Deal:
    price: Amounts
    goods: Amounts


def endless_deals(rule: Behaviour) -> list[Deal]:
    """What an object offers, unless something limits how often. A table counts as its average."""
    if rule.cooldown or rule.weekly or rule.stock or (rule.test and rule.fail_cooldown):
        return []
    lots = rule.passing.gives
    drawn = [(lot.goods, Fraction(lot.weight, sum(each.weight for each in lots))) for lot in lots]
    wares = [(each.price, each.goods) for each in rule.sells] or [(Bundle(), Bundle())]
    deals = (Deal(_sum((rule.price, 1), (price, 1)), _sum((goods, 1), *drawn)) for price, goods in wares)
    return [each for each in deals if each.goods]


def deals_in_rules(rules: Ruleset) -> Iterator[Deal]:
    """The shop's, and the balances that experience buys."""
    for kind, spec in rules.spec.items.items() if rules.find(Gear) else ():
        if not unsold(rules, kind):
            yield Deal(_sum((Bundle(dict(spec.price or {})), 1)), {(True, kind): Fraction(1)})
    if advancement := rules.find(Advancement):
        for key in advancement.prices.keys() & balances_of(rules):
            rate = advancement.prices[key]
            yield Deal(
                {(False, advancement.currency): Fraction(rate.cost)}, {(False, key): Fraction(rate.bundle)}
            )


def gain_from(rules: Ruleset, own: Sequence[Deal], others: Sequence[Deal]) -> str | None:
    """The name of something that one of `own` gives more of than it takes to get its price."""
    priced = [each for each in own if each.price]
    for good in dict.fromkeys(good for each in priced for good in each.goods):
        costs = _costs_in(good, [*own, *others])
        for deal in priced:
            if good in deal.goods and (cost := _cost(deal, costs)) is not None and cost < deal.goods[good]:
                is_item, key = good
                return item_label(rules, key) if is_item else rules.label(key)
    return None


def _costs_in(unit: Good, deals: Sequence[Deal]) -> Amounts:
    """The least that each thing can be had for, by one who has only `unit` to pay with."""
    costs = {unit: Fraction(1)}
    for _ in range(_LONGEST_ROUND - 1):
        before = dict(costs)
        for deal in deals:
            if (cost := _cost(deal, before)) is not None:
                for good in deal.goods.keys() - {unit}:
                    each = cost / deal.goods[good]
                    costs[good] = min(each, costs.get(good, each))
        if costs == before:
            break
    return costs


def _cost(deal: Deal, costs: Amounts) -> Fraction | None:
    if not deal.price.keys() <= costs.keys():
        return None
    return sum((costs[good] * amount for good, amount in deal.price.items()), Fraction())


def _sum(*parts: tuple[Bundle, Fraction | int]) -> Amounts:
    total: Amounts = {}
    for bundle, share in parts:
        for is_item, amounts in ((False, bundle.balances), (True, bundle.items)):
            for key, amount in (+Counter(amounts)).items():
                total[is_item, key] = total.get((is_item, key), Fraction()) + amount * share
    return total
