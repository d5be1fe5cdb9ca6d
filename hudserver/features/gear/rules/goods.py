"""What changes hands: balances and items, taken from one sheet and put on another."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from hudserver.errors import Refusal
from hudserver.features.gear.rules.item_text import holding
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.rules.character import Item
from hudserver.rules.fields import LARGEST_VALUE
from hudserver.rules.inventory import owned, put_item, take_item
from hudserver.rules.names import listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet

MOST_LOTS = 8


class Goods(msgspec.Struct, omit_defaults=True):
    """One side of a trade. `items` are by their owner's slot, each in the state and number that is shown."""

    balances: dict[str, int] = {}
    items: dict[str, Item] = {}

    def __bool__(self) -> bool:
        return bool(self.balances or self.items)

    def text(self, rules: Ruleset) -> str:
        parts = [holding(rules, item) for item in self.items.values()]
        return listed(parts + [rules.amounts({key: n}) for key, n in self.balances.items()]) or "nothing"

    def add_balance(self, key: str, amount: int) -> None:
        require_amount(amount)
        self.balances[key] = self.balances.get(key, 0) + amount

    def add_item(self, owner: Sheet, slot: str, count: int) -> None:
        require_amount(count)
        count += self.items[slot].count if slot in self.items else 0
        self.items[slot] = replace(owner.character.items[slot], count=count, equipped=False)


def require_amount(amount: int) -> None:
    if not 1 <= amount <= LARGEST_VALUE:
        raise Refusal(f"The amount must be from 1 to {LARGEST_VALUE:,}.", field="amount")


def require_tradeable(rules: Ruleset, key: str) -> None:
    tradeable = rules.need(Gear).tradeable
    if key not in tradeable:
        only = listed(map(rules.label, tradeable))
        raise Refusal(f"{rules.label(key)} cannot be paid or traded. Only {only} can.")


def require_movable(owner: Sheet, goods: Goods) -> None:
    """Everything but the size of the balances, which is the owner's own business until goods move."""
    if len(goods.balances) + len(goods.items) > MOST_LOTS:
        raise Refusal(f"Each side of a trade can hold at most {MOST_LOTS} things.")
    for key, amount in goods.balances.items():
        require_tradeable(owner.rules, key)
        require_amount(amount)
    held = {each.slot: each for each in owned(owner)}
    for slot, shown in goods.items.items():
        each = held.get(slot)
        if each is None or replace(each.item, count=shown.count, equipped=False) != shown:
            raise Refusal(f"{owner.name} no longer has {holding(owner.rules, shown)}.")
        if each.item.count < shown.count:
            raise Refusal(f"{owner.name} has {each.item.count:,} {each.label} there, not {shown.count:,}.")
        if each.spec.augments:
            raise Refusal(f"{each.label} cannot be traded: it comes only from an approved seller.")


def affords(owner: Sheet, goods: Goods) -> bool:
    return all(owner.permanent(key) - n >= owner.rules.values[key].min for key, n in goods.balances.items())


def exchange(sides: Sequence[tuple[Sheet, Goods, Sheet]]) -> None:
    """Each side is (owner, goods, receiver). All is taken first, so nobody pays with what they are to get."""
    for owner, goods, _ in sides:
        require_movable(owner, goods)
        owner.pay(goods.balances)
        for slot, item in goods.items.items():
            take_item(owner, slot, item.count)
    for _, goods, receiver in sides:
        for key, amount in goods.balances.items():
            receiver.add(key, amount)
        for item in goods.items.values():
            put_item(receiver, item)
