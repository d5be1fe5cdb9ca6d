"""Goods as a GM writes them: “50 credits, 2 medkits”, a weighted table of those, or a vendor's list."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from hudserver.dice.source import Dice
from hudserver.errors import Refusal
from hudserver.features.awards.rules import Awards
from hudserver.features.gear.rules.item_text import several
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.missions.rules import Missions
from hudserver.rules.inventory import item_label
from hudserver.rules.names import did_you_mean, fold, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.text import quoted

MOST_THINGS = 8
MOST_LINES = 24
MOST_OF_AN_ITEM = 100
LARGEST_AMOUNT = 1_000_000
LARGEST_WEIGHT = 1000
NOTHING = "nothing"

_NUMBER = r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,12})"
_COUNTED = re.compile(rf"{_NUMBER}(?: ?[x×] | |(?=[^\W\d]))(.+)")
_SPLIT_NUMBER = re.compile(r"\$?[0-9]{1,3} [0-9]{3}\b")
_MONEY = re.compile(rf"\$? ?{_NUMBER}")
_BETWEEN_THINGS = re.compile(r"(?<![0-9]),|,(?![0-9]{3}\b)| (?:and|\+) (?=[0-9$])", re.IGNORECASE)
_WEIGHTED = re.compile(r"([0-9]{1,12}) ?%? ?: ?(.*)")
_PRICED = re.compile(r"(.+) (?:for|at|=) (\$? ?[0-9].*|free|nothing)", re.IGNORECASE)


@dataclass(frozen=True)
class Bundle:
    balances: dict[str, int] = field(default_factory=dict)
    items: dict[str, int] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.balances or self.items)

    def __str__(self) -> str:
        """By keys, so that it still reads after something is relabelled."""
        return ", ".join(f"{n} {key}" for key, n in (*self.balances.items(), *self.items.items())) or NOTHING

    def text(self, rules: Ruleset) -> str:
        parts = [rules.amount(key, amount) for key, amount in self.balances.items()]
        return listed(parts + [several(item_label(rules, k), n) for k, n in self.items.items()]) or NOTHING


@dataclass(frozen=True)
class Lot:
    weight: int
    goods: Bundle


@dataclass(frozen=True)
class Ware:
    """Without a price of its own, it follows the catalogue's."""

    goods: Bundle
    price: Bundle
    own_price: bool

    def __str__(self) -> str:
        return f"{self.goods} for {self.price}" if self.own_price else str(self.goods)


def balances_of(rules: Ruleset) -> list[str]:
    """The numbers that an object can give or charge. The game's money comes first."""
    gear, missions, awards = rules.find(Gear), rules.find(Missions), rules.find(Awards)
    keys = [*(gear.tradeable if gear else ()), *(missions.balances if missions else ())]
    return list(dict.fromkeys([*keys, *([awards.balance] if awards else ())]))


def sample_prices(rules: Ruleset) -> list[str]:
    return [rules.amount(key, 20) for key in balances_of(rules)[:1]]


def sample_tables(rules: Ruleset) -> list[str]:
    prices, rare = sample_prices(rules), next(iter(_sample_items(rules)), NOTHING)
    return prices + [f"3: {price}; 1: {rare}" for price in prices]


def sample_wares(rules: Ruleset) -> list[str]:
    items = _sample_items(rules)
    return ["; ".join(f"{item} for {price}" for item in items) for price in sample_prices(rules) if items]


def _sample_items(rules: Ruleset) -> list[str]:
    return [item_label(rules, kind) for kind in islice(rules.spec.items, 2)]


def read_bundle(rules: Ruleset, text: str) -> Bundle:
    bundle, text = Bundle(), _plain(text)
    if fold(text) in (NOTHING, "free"):
        return bundle
    whole = _item_named(rules, text)
    parts = [whole] if whole else [each.strip() for each in _BETWEEN_THINGS.split(text) if each.strip()]
    if not 1 <= len(parts) <= MOST_THINGS:
        raise Refusal(f"Name from 1 to {MOST_THINGS} things, with commas between them.")
    for part in parts:
        if split := _SPLIT_NUMBER.match(part):
            raise Refusal(
                f"Is {quoted(split[0])} one number? Write it in digits with no spaces, such as 1000."
            )
        count, name = _counted(rules, part)
        if kind := _item_named(rules, name):
            _add(bundle.items, kind, count, MOST_OF_AN_ITEM, item_label(rules, kind))
        else:
            key = _balance_named(rules, name)
            _add(bundle.balances, key, count, LARGEST_AMOUNT, rules.label(key))
    return bundle


def read_table(rules: Ruleset, text: str) -> list[Lot]:
    lots = []
    for line in _lines(text):
        weighted = _WEIGHTED.fullmatch(line)
        weight, goods = (int(weighted[1]), weighted[2]) if weighted else (1, line)
        if not 1 <= weight <= LARGEST_WEIGHT:
            raise Refusal(f"A weight must be from 1 to {LARGEST_WEIGHT:,}.")
        lots.append(Lot(weight, read_bundle(rules, goods)))
    return lots


def table_text(lots: Sequence[Lot]) -> str:
    return "; ".join(f"{lot.weight}: {lot.goods}" if len(lots) > 1 else str(lot.goods) for lot in lots)


def draw(lots: Sequence[Lot], dice: Dice) -> Bundle:
    """One die, with a face for each unit of weight, in the table's order. A table of one line rolls none."""
    face = dice.roll(sum(lot.weight for lot in lots)) if len(lots) > 1 else 1
    for lot in lots:
        face -= lot.weight
        if face <= 0:
            return lot.goods
    return Bundle()


def read_wares(rules: Ruleset, text: str) -> list[Ware]:
    return [ware for line in _lines(text) for ware in _wares(rules, line)]


def _wares(rules: Ruleset, line: str) -> Iterator[Ware]:
    """A line with no price is a list of the catalogue's items, each sold by itself."""
    priced = _PRICED.fullmatch(line)
    goods = read_bundle(rules, priced[1] if priced else line)
    if not goods:
        raise Refusal("Say what is for sale.")
    if priced:
        yield Ware(goods, read_bundle(rules, priced[2]), own_price=True)
        return
    if goods.balances:
        raise Refusal(f"Give a price, as in {quoted(f'{line[:40]} for 50')}.")
    for kind, count in goods.items.items():
        price = rules.spec.items[kind].price
        if price is None:
            label = item_label(rules, kind)
            raise Refusal(f"The catalogue has no price for {label}. Give one, as in “{label} for 50”.")
        cost = Bundle({key: amount * count for key, amount in price.items() if amount})
        yield Ware(Bundle(items={kind: count}), cost, own_price=False)


def _plain(text: str) -> str:
    """With ordinary digits and marks for full-width ones."""
    return unicodedata.normalize("NFKC", text)


def _lines(text: str) -> list[str]:
    lines = [line.strip() for line in _plain(text).split(";") if line.strip()]
    if not 1 <= len(lines) <= MOST_LINES:
        raise Refusal(f"Write from 1 to {MOST_LINES} entries, with semicolons between them.")
    return lines


def _counted(rules: Ruleset, part: str) -> tuple[int, str]:
    if (money := _MONEY.fullmatch(part)) and (balances := balances_of(rules)):
        return int(money[1].replace(",", "")), balances[0]
    counted = None if _item_named(rules, part) else _COUNTED.fullmatch(part)
    return (int(counted[1].replace(",", "")), counted[2]) if counted else (1, part)


def _item_named(rules: Ruleset, name: str) -> str | None:
    wanted = fold(name)
    if (key := wanted.replace(" ", "_")) in rules.spec.items:
        return key
    for spelling in (wanted, wanted.removesuffix("s")):
        for kind in rules.spec.items:
            if spelling in (fold(kind), fold(item_label(rules, kind))):
                return kind
    return None


def _balance_named(rules: Ruleset, name: str) -> str:
    balances, key = balances_of(rules), rules.value_key(name)
    if key is None:
        known = [*map(rules.label, balances), *(item_label(rules, kind) for kind in rules.spec.items)]
        raise Refusal(f"There is no item or balance called {quoted(name[:40])}.{did_you_mean(name, known)}")
    if key not in balances:
        can = listed([*map(rules.label, balances), "items"])
        raise Refusal(f"An object can deal in {can}, but not in {rules.label(key)}.")
    return key


def _add(amounts: dict[str, int], key: str, count: int, most: int, label: str) -> None:
    amounts[key] = amounts.get(key, 0) + count
    if not count or amounts[key] > most:
        raise Refusal(f"The amount of {label} must be from 1 to {most:,}.")
