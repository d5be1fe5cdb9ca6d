"""Buying a new character the gear that a preset lists."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from hudserver.features.gear.rules.item_text import several
from hudserver.features.gear.rules.mechanic import Gear, has_items, unsold
from hudserver.rules.character import Item
from hudserver.rules.inventory import item_label, put_item, rivals
from hudserver.rules.names import listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet


@dataclass(frozen=True, slots=True)
class Outfit:
    """`bought` says what was bought and for how much, if anything was. `left_out` has a sentence for each."""

    bought: str
    left_out: list[str]


def buy_outfit(sheet: Sheet, kinds: Iterable[str]) -> Outfit:
    """Buys in order, and equips what has a free place.

    Rules and dice can put an item out of reach, which must not stop a character being made.
    """
    rules, bought, left_out = sheet.rules, [], []
    shop = rules.find(Gear)
    for kind in kinds if has_items(rules) else ():
        is_given = not shop and kind in rules.spec.items
        if not is_given and (reason := unsold(rules, kind) or _out_of_reach(sheet, kind)):
            left_out.append(f"{item_label(rules, kind)} is left out: {reason}.")
            continue
        spec = rules.spec.items[kind]
        sheet.pay({} if is_given else spec.price or {})
        fits = spec.equippable and not rivals(sheet, kind, spec)
        sheet.character.items[put_item(sheet, Item(kind))].equipped = fits
        bought.append(kind)
    return Outfit(outfit_text(rules, bought), list(dict.fromkeys(left_out)))


def give_starting_money(sheet: Sheet) -> None:
    if gear := sheet.rules.find(Gear):
        sheet.add_clamped(gear.currency, gear.starting_money)


def price_of(rules: Ruleset, kinds: Iterable[str]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for kind in kinds:
        total.update(rules.spec.items[kind].price or {})
    return total


def outfit_text(rules: Ruleset, kinds: list[str]) -> str:
    """For example “Pistol and 2 × Medkit, for 600 Credits”."""
    names = listed(several(item_label(rules, kind), count) for kind, count in Counter(kinds).items())
    return f"{names}, for {rules.amounts(price_of(rules, kinds))}" if kinds else ""


def _out_of_reach(sheet: Sheet, kind: str) -> str | None:
    rules, spec = sheet.rules, sheet.rules.spec.items[kind]
    for key, least in spec.requires.items():
        if sheet.steady(key) < least:
            return f"it needs {rules.label(key)} {least}"
    for key, amount in (spec.price or {}).items():
        if sheet.permanent(key) - amount < rules.values[key].min:
            return f"it costs {rules.amount(key, amount)}, with {sheet.permanent(key):,} left"
    return None
