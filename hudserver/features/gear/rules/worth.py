"""What goods are worth at the catalogue's prices, and the mark on a character who must keep some of them."""

from collections import Counter
from collections.abc import Mapping

from hudserver.rules.character import Item
from hudserver.rules.conditions import Kept, condition_kind
from hudserver.rules.ruleset import Ruleset

# Its details are, by balance, the worth that cannot be passed on.
KEPT = condition_kind("starting_goods", ends=Kept())
# Its details are the rest of what that character began with.
SPARED = condition_kind("starting_goods_spared", ends=Kept())


def worth_of(rules: Ruleset, balances: Mapping[str, int], items: Mapping[str, int]) -> Counter[str]:
    """By balance. `items` are counts by kind, and any amount may be negative."""
    total = Counter(balances)
    for kind, count in items.items():
        total.update({key: amount * count for key, amount in price_of(rules, kind).items()})
    return total


def price_of(rules: Ruleset, kind: str) -> Mapping[str, int]:
    spec = rules.spec.items.get(kind)
    return (spec and spec.price) or {}


def counts(items: Mapping[str, Item]) -> Counter[str]:
    """By kind, from items by slot."""
    total: Counter[str] = Counter()
    for item in items.values():
        total[item.kind] += item.count
    return total
