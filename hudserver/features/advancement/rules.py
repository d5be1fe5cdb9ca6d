"""The price list: what a character's experience buys."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, ClassVar

from hudserver.errors import Refusal
from hudserver.rules.fields import LARGEST_VALUE, Spec, ValueKey
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import did_you_mean
from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.rules.schema import Bounds, Key, Mistake
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

ADVANCE = Phrase("advance", "{name} spends {cost} on {gain}: {reading}, {left} left")

# The fact of a purchase that says how many points came with it from the value's parent.
HEAD_START = "head_start"

Positive = Annotated[int, Bounds(1, LARGEST_VALUE)]


class Tier(Spec):
    over: int
    cost: Positive


class Rate(Spec):
    """`cost` buys `bundle` points, until the value reached is `over` a tier. `max` is a cap on buying."""

    cost: Positive
    bundle: Positive = 1
    tiers: Annotated[list[Tier], Bounds(maximum=100)] = []
    max: int | None = None

    def total(self, start: int, count: int) -> int:
        """Worked out by tier rather than by point, so a huge count costs no time."""
        total, below = count * self.cost, self.cost
        for tier in sorted(self.tiers, key=lambda tier: tier.over):
            cheaper = min(count, max(0, (tier.over - start) // self.bundle))
            total += (count - cheaper) * (tier.cost - below)
            below = tier.cost
        return total


@dataclass(frozen=True, slots=True)
class Upgrade:
    """One thing on the price list, as it stands for one character. `raises` is a pool's maximum, or `key`.

    `now` is what buying adds to. It includes the `head_start` that a first purchase brings for nothing.
    """

    key: str
    raises: str
    rate: Rate
    now: int
    cap: int
    head_start: int = 0

    @property
    def most(self) -> int:
        """How many more can be bought. The last bundle may be cut short by the cap."""
        return max(0, -((self.now - self.cap) // self.rate.bundle))

    def cost(self, count: int) -> int:
        return self.rate.total(self.now, count)

    def reached(self, count: int) -> int:
        return min(self.cap, self.now + count * self.rate.bundle)


class Advancement(Mechanic, kw_only=True):
    """A key of `prices` is a value, a pool, or a group whose values have no price of their own."""

    key: ClassVar[str] = "advancement"

    currency: ValueKey
    prices: Annotated[dict[Key, Rate], Bounds(maximum=500)] = {}

    def upgrade(self, sheet: Sheet, key: str) -> Upgrade | None:
        rules = sheet.rules
        key = next((pool for pool in rules.pools if maximum_of(pool) == key), key)
        raises = maximum_of(key) if key in rules.pools else key
        rate = self.prices.get(key) or self.prices.get(raises) or self.prices.get(rules.values[key].group)
        if rate is None or key == self.currency:
            return None
        cap, head_start = rules.values[raises].max, _head_start(sheet, raises)
        now = sheet.permanent(raises) + head_start
        return Upgrade(key, raises, rate, now, cap if rate.max is None else min(cap, rate.max), head_start)

    def for_sale(self, sheet: Sheet) -> list[Upgrade]:
        keys = [*sheet.rules.pools, *sheet.rules.spec.values]
        return [upgrade for key in keys if (upgrade := self.upgrade(sheet, key))]

    def need(self, sheet: Sheet, key: str) -> Upgrade:
        upgrade = self.upgrade(sheet, key)
        if upgrade is None:
            raise Refusal(f"{sheet.rules.label(key)} is not for sale. “prices” shows what is.")
        if not upgrade.most:
            label = sheet.rules.label(upgrade.raises)
            raise Refusal(f"{label} cannot be bought above {upgrade.cap:,}; {_holding(sheet, upgrade)}.")
        return upgrade

    def buy(self, sheet: Sheet, key: str, count: int) -> str:
        """Pays for `count` points or bundles, and says what was bought."""
        rules, upgrade = sheet.rules, self.need(sheet, key)
        label, bundle = rules.label(upgrade.raises), upgrade.rate.bundle
        lots = f" The count is in lots of {bundle:,}: 2 buys {2 * bundle:,}." if bundle > 1 else ""
        if count < 1:
            raise Refusal(f"The count must be at least 1.{lots}", field="count")
        if count > upgrade.most:
            raise Refusal(
                f"{label} cannot be bought above {upgrade.cap:,}; {_holding(sheet, upgrade)}, "
                f"so the count can be at most {upgrade.most:,}.{lots}",
                field="count",
            )
        cost, gain = upgrade.cost(count), upgrade.reached(count) - upgrade.now
        try:
            sheet.pay({self.currency: cost})
        except Refusal as refusal:
            raise Refusal(f"{refusal}{lots}") from None
        sheet.add(upgrade.raises, upgrade.head_start + gain)
        return rules.say(
            ADVANCE,
            name=sheet.name,
            cost=rules.amounts({self.currency: cost}),
            gain=f"{gain:+,} {label}" + (f", from {origin(sheet, upgrade)}" if upgrade.head_start else ""),
            reading=sheet.reading(upgrade.key),
            left=sheet.reading(self.currency),
        )

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        known = [*rules.values, *rules.spec.groups]
        for key, rate in self.prices.items():
            if key not in known:
                yield Mistake(
                    f"prices.{key}", f"This is not a value, pool or group.{did_you_mean(key, known)}"
                )
            elif key == self.currency:
                yield Mistake(f"prices.{key}", "The currency cannot buy itself.")
            if len({tier.over for tier in rate.tiers}) < len(rate.tiers):
                yield Mistake(f"prices.{key}.tiers", "Two tiers start over the same value. Keep only one.")


def _head_start(sheet: Sheet, key: str) -> int:
    """A specialisation is rolled in place of its parent, so its first point must not lower the odds."""
    rule = sheet.rules.values[key]
    if rule.parent is None or sheet.stored(key) or (rule.formula and sheet.permanent(key)):
        return 0
    return max(0, sheet.permanent(rule.parent) - sheet.permanent(key))


def origin(sheet: Sheet, upgrade: Upgrade) -> str:
    """Where an upgrade with a head start begins, such as “Tech 50”."""
    return f"{sheet.rules.label(sheet.rules.values[upgrade.raises].parent or '')} {upgrade.now:,}"


def _holding(sheet: Sheet, upgrade: Upgrade) -> str:
    if upgrade.head_start:
        return f"it starts from {sheet.name}'s {origin(sheet, upgrade)}"
    return f"{sheet.name} has {upgrade.now:,}"


def below_parent(sheet: Sheet, key: str, reached: int) -> str:
    """A warning where a specialisation at that value rolls worse than having none, and otherwise nothing."""
    rules = sheet.rules
    parent = rules.values[key].parent
    if parent is None or reached >= sheet.steady(parent):
        return ""
    return (
        f"Note: {rules.label(key)} {reached} is below {rules.label(parent)} {sheet.steady(parent)}, "
        "which is rolled only by those without the specialisation."
    )
