"""A character under a ruleset: its numbers, worked out on demand, and the ways to change them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from hudserver.dice.formula import Formula
from hudserver.errors import Refusal
from hudserver.rules.actions import Action
from hudserver.rules.character import SENT_BACK, Character
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import listed
from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.text import as_a_name

# Which modifiers count towards a value. Each layer includes those before it.
PERMANENT, STEADY, CURRENT = range(3)


class Sheet:
    """A value is its formula, plus what is stored for it, plus every modifier that names it."""

    __slots__ = ("character", "rules")

    def __init__(self, character: Character, rules: Ruleset) -> None:
        self.character = character
        self.rules = rules

    @property
    def id(self) -> str:
        return self.character.id

    @property
    def name(self) -> str:
        """For sentences. `character.name` is the name exactly as it was given."""
        return as_a_name(self.character.name)

    @property
    def avatar(self) -> str | None:
        return self.character.avatar

    def value(self, key: str) -> int:
        return self._value(key, CURRENT, {})

    def steady(self, key: str) -> int:
        """The value without passing conditions."""
        return self._value(key, STEADY, {})

    def permanent(self, key: str) -> int:
        """The value with race, but without gear, traits or conditions. Limits and prices go by this."""
        return self._value(key, PERMANENT, {})

    def maximum(self, pool: str) -> int:
        """Never below the pool's minimum, however much effects take off it."""
        return max(self.value(maximum_of(pool)), self.rules.values[pool].min)

    def values(self) -> dict[str, int]:
        known: dict[tuple[str, int], int] = {}
        return {key: self._value(key, CURRENT, known) for key in self.rules.values}

    def stored(self, key: str) -> int:
        return self.character.values.get(key, self.rules.values[key].default)

    def reading(self, key: str) -> str:
        """A value as it is shown: “Prestige 120”, “Health 72/80”."""
        text = f"{self.rules.label(key)} {self.value(key)}"
        return f"{text}/{self.maximum(key)}" if key in self.rules.pools else text

    def states(self, now: int | None = None) -> list[str]:
        """Given the time, it also says how long each has left."""
        if self.character.status == "pending":
            return [
                "sent back for changes" if SENT_BACK in self.character.conditions else "awaiting approval"
            ]
        if self.character.status != "active":
            return [self.character.status]
        if now is None:
            return [state for each in self.rules.doing(Mechanic.states) for state in each.states(self)]
        # Where hover text runs out of room, it is passing states that are cut, and not “defeated”.
        mechanics = sorted(self.rules.mechanics, key=lambda each: each.always_on)
        return [state for mechanic in mechanics for state in mechanic.timed_states(self, now)]

    def barred(self, action: Action) -> str | None:
        if self.character.status != "active":
            return f"{self.name} is {self.states()[0]}."
        for mechanic in self.rules.doing(Mechanic.bars):
            if reason := mechanic.bars(self, action):
                return reason
        return None

    def require_able(self, action: Action) -> None:
        if reason := self.barred(action):
            raise Refusal(reason)

    def add(self, key: str, amount: int) -> None:
        """Changes a number, or refuses where that would pass its limits."""
        low, now, high = self._limits(key)
        label = self.rules.label(key)
        if amount < 0 and now + amount < low:
            if low == 0:
                raise Refusal(f"{self.name} has {now:,} {label}, and this takes {-amount:,}.")
            raise Refusal(f"{self.name}'s {label} cannot go below {low:,}; it is {now:,}.")
        if amount > 0 and now + amount > high:
            raise Refusal(f"{self.name}'s {label} cannot go above {high:,}; it is {now:,}.")
        self._shift(key, amount)

    def pay(self, price: Mapping[str, int], count: int = 1) -> None:
        for key, amount in price.items():
            self.add(key, -amount * count)

    def add_clamped(self, key: str, amount: int) -> int:
        """Changes a number as far as its limits allow, and gives the change that was made."""
        low, now, high = self._limits(key)
        amount = min(amount, max(0, high - now)) if amount > 0 else max(amount, min(0, low - now))
        self._shift(key, amount)
        return amount

    def fill_pools(self) -> None:
        for pool in self.rules.pools:
            self.character.values[pool] = self.maximum(pool)

    def trim_pools(self) -> None:
        for pool in self.rules.pools:
            trimmed = min(self.stored(pool), self.maximum(pool))
            self.character.values[pool] = max(trimmed, self.rules.values[pool].min)

    def _limits(self, key: str) -> tuple[int, int, int]:
        rule = self.rules.values[key]
        return rule.min, self.permanent(key), self.maximum(key) if key in self.rules.pools else rule.max

    def _shift(self, key: str, amount: int) -> None:
        if not amount:
            return
        # A pool rises with its maximum, but only while there is something in it: growth revives no one.
        followers = () if key in self.rules.pools else self.rules.pools
        maxima = {pool: self.maximum(pool) for pool in followers if self.stored(pool) > 0}
        self.character.values[key] = self.stored(key) + amount
        for pool, before in maxima.items():
            self.character.values[pool] = self.stored(pool) + max(0, self.maximum(pool) - before)

    def _value(self, key: str, layer: int, known: dict[tuple[str, int], int]) -> int:
        rules, character = self.rules, self.character
        rule = rules.values[key]
        total = character.values.get(key, rule.default)
        if key in rules.pools:
            return total
        if rule.steady and layer > STEADY:
            layer = STEADY
        if (key, layer) in known:
            return known[key, layer]
        if rule.formula:
            total += self._worked_out(rule.formula, layer, known)
        if race := rules.spec.races.get(character.profile.get("race", "")):
            total += race.modifiers.get(key, 0)
        if layer >= STEADY:
            for item in character.items.values():
                if item.equipped and (spec := rules.spec.items.get(item.kind)):
                    total += spec.modifiers.get(key, 0)
            for trait in character.traits.values():
                total += trait.modifiers.get(key, 0)
        if layer == CURRENT:
            for condition in character.conditions.values():
                total += condition.modifiers.get(key, 0)
        known[key, layer] = total
        return total

    def _worked_out(self, formula: Formula, layer: int, known: dict[tuple[str, int], int]) -> int:
        return formula.evaluate(lambda name: self._value(name, layer, known))


class StillSheet(Sheet):
    """For showing a character that is no longer being changed. Each number is worked out only once."""

    __slots__ = ("_known", "_states")

    def __init__(self, sheet: Sheet) -> None:
        self.character, self.rules = sheet.character, sheet.rules
        self._known: dict[tuple[str, int], int] = {}
        self._states: dict[int | None, list[str]] = {}

    def value(self, key: str) -> int:
        return self._value(key, CURRENT, self._known)

    def states(self, now: int | None = None) -> list[str]:
        if now not in self._states:
            self._states[now] = super().states(now)
        return self._states[now]


_MOST_NAMED = 6


def require_active(sheet: Sheet) -> None:
    if sheet.character.status != "active":
        raise Refusal(f"{sheet.name} is {sheet.states()[0]}.")


def names_of(sheets: Sequence[Sheet]) -> str:
    names = [sheet.name for sheet in sheets]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} others"]
    return listed(names)


def default_sheet(rules: Ruleset) -> Sheet:
    values = {key: rule.default for key, rule in rules.values.items() if rule.default}
    return Sheet(Character("", "", values=values), rules)


def was_sent_back(sheet: Sheet) -> bool:
    return sheet.character.status == "pending" and SENT_BACK in sheet.character.conditions


def is_living(sheet: Sheet) -> bool:
    return sheet.character.status in ("active", "pending")


@contextmanager
def budgets_held(sheet: Sheet, but: str | None = None) -> Iterator[Collection[str]]:
    """Keeps each budget's total the same while the block changes values that its formula uses.

    Gives the budgets that are held. `but` is the value being changed, which may itself be one.
    """
    budgets = [key for mechanic in sheet.rules.mechanics for key in mechanic.budget_keys()]
    before = {key: sheet.permanent(key) for key in budgets if key != but}
    yield before
    for key, points in before.items():
        if drift := sheet.permanent(key) - points:
            sheet.character.values[key] = sheet.stored(key) - drift
