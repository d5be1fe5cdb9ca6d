"""Owning things: what can change hands, what repair and implants cost, and what a load weighs."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar

from hudserver.dice.formula import Formula
from hudserver.features.gear.rules import equipment, sellers
from hudserver.features.gear.rules.item_text import holding
from hudserver.rules.fields import Amount, PoolKey, Price, Spec, ValueKey
from hudserver.rules.inventory import equipped, owned
from hudserver.rules.item_spec import ItemSpec
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.names import did_you_mean
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Mistake
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

TOO_DEMANDING = Phrase("item_dropped", "{name} can no longer use {item}")


class Repair(Spec):
    """Without a `test`, paying is enough."""

    test: ValueKey | None = None
    price: Price = {}


class Gear(Mechanic, kw_only=True):
    """The first of `tradeable` is the currency: what `pay` moves unless told otherwise, and sellers' fees."""

    key: ClassVar[str] = "gear"
    sheet_part: ClassVar[str] = "gear"

    tradeable: Annotated[list[ValueKey], Bounds(1, 10)]
    amounts: Annotated[list[Annotated[int, Bounds(1, 1_000_000)]], Bounds(maximum=10)] = []
    repair: Repair | None = None
    install_price: Price = {}
    restore_blocked_by: dict[PoolKey, ValueKey] = {}
    carry_limit: Formula | None = None
    # Given when a player makes a character. The currency's `default` would also reach those that exist.
    starting_money: Amount = 0
    npc_money: Amount | None = None
    looting: bool = True

    @property
    def currency(self) -> str:
        return self.tradeable[0]

    def money(self) -> str | None:
        return self.currency

    def optional_settings(self) -> Iterable[str]:
        return ["keep_starting_goods"]

    def fitting_price(self, spec: ItemSpec) -> Price:
        if not spec.augments:
            return {}
        return self.install_price if spec.install_price is None else spec.install_price

    def load(self, sheet: Sheet) -> tuple[int, int] | None:
        """What is carried and the limit, in a game that has one."""
        if self.carry_limit is None:
            return None
        carried = sum(each.spec.weight * each.item.count for each in owned(sheet))
        return carried, self.carry_limit.evaluate(sheet.value)

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        for key in self.tradeable:
            if key in rules.pools or rules.values[key].formula:
                yield Mistake("tradeable", f"{rules.label(key)} is not a balance, so it cannot change hands.")
        if self.repair and self.repair.test and not rules.values[self.repair.test].test:
            yield Mistake("repair.test", f"{rules.label(self.repair.test)} is not something that is rolled.")

    def after_change(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        # Otherwise a borrowed bonus could meet a requirement once, and then be handed back.
        while lapsed := [e for e in equipped(sheet) if not e.spec.implant and equipment.unmet(sheet, e)]:
            lapsed[0].item.equipped = False
            yield sheet.rules.say(TOO_DEMANDING, name=sheet.name, item=lapsed[0].label)

    def states(self, sheet: Sheet) -> Iterable[str]:
        if (load := self.load(sheet)) and load[0] > load[1]:
            yield "overloaded"

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        rows: dict[str, list[str]] = {"Equipped": [], "Implants": [], "Carried": []}
        for each in owned(sheet):
            heading = "Carried" if not each.item.equipped else "Implants" if each.spec.implant else "Equipped"
            rows[heading].append(holding(sheet.rules, each.item, each.label))
        yield from ((heading, "; ".join(texts)) for heading, texts in rows.items() if texts)
        if load := self.load(sheet):
            yield "Load", f"{load[0]:,} of {load[1]:,}"
        if scope := sellers.scope(sheet):
            yield "Approved seller of", scope

    def cautions(self, rules: Ruleset) -> Iterable[Mistake]:
        return unsold_outfits(rules)


def has_items(rules: Ruleset) -> bool:
    return any(isinstance(each, Gear) or each.uses_items for each in rules.mechanics)


def unsold(rules: Ruleset, kind: str) -> str | None:
    """Why the shop sells this to nobody, if it does not."""
    spec = rules.spec.items.get(kind)
    if spec is None:
        return "it is not in the catalogue"
    if spec.price is None:
        return "it is not for sale"
    return "only an approved seller can fit it" if spec.augments else None


def unsold_outfits(rules: Ruleset) -> Iterator[Mistake]:
    """Worth telling an owner, but no obstacle: GMs must stay free to prune the catalogue."""
    for key, preset in rules.spec.presets.items() if rules.find(Gear) else ():
        for kind in dict.fromkeys(preset.items):
            if reason := unsold(rules, kind):
                hint = "" if kind in rules.spec.items else did_you_mean(kind, list(rules.spec.items))
                yield Mistake(f"presets.{key}.items", f"“{kind}” will be left out: {reason}.{hint}")


def can_use_items(rules: Ruleset) -> bool:
    """A game needs no shop to have a potion."""
    has_usable = any(spec.usable for spec in rules.spec.items.values())
    return rules.find(Gear) is not None or (has_usable and has_items(rules))


def restore_blockers(rules: Ruleset) -> dict[str, str]:
    gear = rules.find(Gear)
    return gear.restore_blocked_by if gear else {}
