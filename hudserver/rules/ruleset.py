"""A checked ruleset, arranged for play."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar

from hudserver.dice.formula import Formula
from hudserver.errors import Refusal
from hudserver.rules.fields import LARGEST_VALUE
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import did_you_mean, fold, key_of, label_of, listed
from hudserver.rules.spec import MOST_BUTTONS, MOST_IN_STATUS, Hud, RulesetSpec
from hudserver.rules.wording import Phrase, filled

M = TypeVar("M", bound=Mechanic)
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class ValueRule:
    """One number on a sheet, with what it inherits from its group filled in."""

    key: str
    label: str
    min: int
    max: int
    group: str = ""
    aliases: tuple[str, ...] = ()
    formula: Formula | None = None
    default: int = 0
    test: str | None = None
    parent: str | None = None
    steady: bool = False


def maximum_of(pool: str) -> str:
    return f"{pool}_max"


class Ruleset:
    def __init__(self, spec: RulesetSpec, mechanics: list[Mechanic], data: dict[str, Any]) -> None:
        self.spec = spec
        self.data = data
        self.name = spec.name
        self.mechanics = mechanics
        self._found: dict[type[Mechanic], Any] = {}
        self._derived: dict[object, Any] = {}
        self.pools = tuple(spec.pools)
        self._doing: dict[object, list[Mechanic]] = {}
        self.values = {rule.key: rule for rule in _value_rules(spec)}
        self._by_name = {
            fold(name): rule.key for rule in self.values.values() for name in (rule.label, *rule.aliases)
        } | {fold(key): key for key in self.values}

    @cached_property
    def hud(self) -> Hud:
        """What the ruleset lists, or else what its mechanics suggest."""
        status = [key for each in self.mechanics for key in each.usual_status(self)]
        buttons = [button for each in self.mechanics for button in each.usual_buttons(self)]
        own = self.spec.hud
        return Hud(own.status or status[:MOST_IN_STATUS], own.buttons or buttons[:MOST_BUTTONS])

    def mechanic_tables(self) -> dict[str, Any]:
        """What was written for each mechanic, with the top-level tables that it owns."""
        top = {key_of(name): table for name, table in self.data.items()}
        return {
            each.key: self.spec.mechanics.get(each.key, {})
            | {name: top[name] for name in each.tables if name in top}
            for each in self.mechanics
        }

    def find(self, kind: type[M]) -> M | None:
        if kind not in self._found:
            self._found[kind] = next((each for each in self.mechanics if isinstance(each, kind)), None)
        found: M | None = self._found[kind]
        return found

    def doing(self, hook: Callable[..., object]) -> list[Mechanic]:
        """The mechanics that fill in a method, such as `Mechanic.bars`. Most leave most of them empty."""
        if hook not in self._doing:
            self._doing[hook] = [
                each for each in self.mechanics if getattr(type(each), hook.__name__) is not hook
            ]
        return self._doing[hook]

    def need(self, kind: type[M]) -> M:
        mechanic = self.find(kind)
        if mechanic is None:
            raise Refusal(f"{self.name} has no rules for {label_of(kind.key).lower()}.")
        return mechanic

    def value_key(self, typed: str) -> str | None:
        return self._by_name.get(fold(typed))

    def need_value(self, typed: str, *, field: str | None = None) -> str:
        key = self.value_key(typed)
        if key is None:
            hint = did_you_mean(typed, list(self.values))
            raise Refusal(f"{self.name} has no number called “{typed[:40]}”.{hint}", field=field)
        return key

    def label(self, key: str) -> str:
        """A value's name, also where later rules have dropped it."""
        return self.values[key].label if key in self.values else label_of(key)

    def amounts(self, amounts: Mapping[str, int], count: int = 1) -> str:
        """A price or reward in words: “500 Credits and 1 Salvage”."""
        return listed([self.amount(key, n * count) for key, n in amounts.items() if n]) or "nothing"

    def amount(self, key: str, number: int) -> str:
        value = self.spec.values.get(key) or self.spec.pools.get(key)
        return f"{number:,} {value.singular if number == 1 and value and value.singular else self.label(key)}"

    def group_label(self, group: str) -> str:
        return self.spec.groups[group].label or label_of(group)

    def in_group(self, group: str) -> list[ValueRule]:
        return [rule for rule in self.values.values() if rule.group == group]

    def say(self, phrase: Phrase, /, **fields: object) -> str:
        return filled(self.spec.wording.get(phrase.key, phrase.template), fields)


def per_ruleset(work_out: Callable[[Ruleset], T]) -> Callable[[Ruleset], T]:
    """Works a thing out once for each ruleset. The ruleset holds it, so the two are dropped together."""

    @wraps(work_out)
    def kept(rules: Ruleset) -> T:
        try:
            found: T = rules._derived[work_out]
        except KeyError:
            found = rules._derived[work_out] = work_out(rules)
        return found

    return kept


def _value_rules(spec: RulesetSpec) -> Iterator[ValueRule]:
    for key, value in spec.values.items():
        if (group := spec.groups.get(value.group)) is None:
            continue
        default = group.default if value.default is None else value.default
        yield ValueRule(
            key,
            value.label or label_of(key),
            min=group.min if value.min is None else value.min,
            max=group.max if value.max is None else value.max,
            group=value.group,
            aliases=tuple(value.aliases),
            formula=value.formula,
            default=0 if value.formula else default,
            test=value.test or group.test,
            parent=value.parent,
            steady=value.steady,
        )
    for key, pool in spec.pools.items():
        label = pool.label or label_of(key)
        yield ValueRule(key, label, pool.min, LARGEST_VALUE, aliases=tuple(pool.aliases))
        yield ValueRule(
            maximum_of(key), f"Maximum {label}", 0, LARGEST_VALUE, formula=pool.max, steady=pool.steady
        )
