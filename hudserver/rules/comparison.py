"""What differs between two rulesets, and what that does to one sheet."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from msgspec import json

from hudserver.dice.formula import BadFormula
from hudserver.rules.character import Character
from hudserver.rules.inventory import item_label
from hudserver.rules.mechanic import Moment
from hudserver.rules.names import key_of, label_of
from hudserver.rules.ruleset import Ruleset, ValueRule, maximum_of
from hudserver.rules.sheet import Sheet
from hudserver.text import one_line, quoted, shortened

EffectKind = Literal[
    "changed",
    "follows",
    "added",
    "out_of_range",
    "over_maximum",
    "unknown_value",
    "unknown_item",
    "unknown_trait",
    "unknown_race",
]
_SHOWN_BYTES = 60
_KEPT = "kept, but no longer in the rules"


@dataclass(frozen=True, slots=True)
class SheetChange:
    """`summary` is the same for every sheet with this effect; `text` has this sheet's numbers."""

    kind: EffectKind
    key: str
    summary: str
    text: str


def rule_changes(old: Mapping[str, Any], new: Mapping[str, Any], path: str = "") -> Iterator[str]:
    """For example “items.pistol.price.credits: 300 → 450”."""
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if isinstance(before, dict) and isinstance(after, dict):
            yield from rule_changes(before, after, f"{path}{key}.")
        elif after is None:
            yield f"{path}{key}: removed"
        elif before != after and isinstance(after, dict | list):
            yield f"{path}{key}: {'added' if before is None else 'changed'}"
        elif before != after:
            yield f"{path}{key}: {'unset' if before is None else _shown(before)} → {_shown(after)}"


def work_out(sheet: Sheet) -> None:
    """Raises BadFormula where a number on the sheet has no answer."""
    for key in sheet.rules.values:
        _at_every_layer(sheet, key)
    sheet.states()


class Comparison:
    """Finds once which numbers can differ, so that each of many sheets works out only those."""

    def __init__(self, old: Ruleset, new: Ruleset) -> None:
        self.old, self.new = old, new
        self._suspects = _suspects(old, new)
        self._gone_values = [key for key in old.values if key not in new.values]
        self._gone_items = old.spec.items.keys() - new.spec.items.keys()
        old_tables, new_tables = old.mechanic_tables(), new.mechanic_tables()
        self._gone_names = set(_lost_keys(old_tables, new_tables))
        self._mechanics_differ = old_tables != new_tables
        self._pools_differ = any(pool in self._suspects for pool in new.pools)

    @property
    def may_divide_by_zero(self) -> bool:
        formulas = (self.new.values[key].formula for key in self._suspects)
        return any(formula and {"/", "%", "÷"} & set(formula.text) for formula in formulas)

    def effects(self, before: Sheet, after: Sheet) -> list[SheetChange]:
        """Both are one character, adapted to each ruleset. Raises BadFormula if `after` cannot be worked out."""
        if self._mechanics_differ or self._suspects:
            after.states()
        return [*self._numbers(before, after), *self._pools(before, after), *self._unknown(before)]

    def consequences(self, before: Sheet, after: Sheet, moment: Moment) -> list[SheetChange]:
        """What the new rules would set off at the character's next change, such as a level or a knockout."""
        if after.character.status != "active" or not (self._mechanics_differ or self._pools_differ):
            return []
        if not (notes := _set_off(after, moment)):
            return []
        with suppress(BadFormula):
            notes -= _set_off(before, moment)
        summary = "The character's next change sets something off"
        return [SheetChange("follows", "", summary, f"At its next change: {note}") for note in sorted(notes)]

    def _numbers(self, before: Sheet, after: Sheet) -> Iterator[SheetChange]:
        for key in self._suspects:
            if key in self.new.pools:
                continue
            rule, (permanent, now) = self.new.values[key], _at_every_layer(after, key)
            label, was = rule.label, _readable(before, key)
            if was is None:
                if now:
                    yield SheetChange("added", key, f"{label} is new", f"{label} starts at {now:,}")
            elif was != now:
                yield SheetChange("changed", key, f"{label} changes", f"{label} {was:,} → {now:,}")
            if not rule.min <= permanent <= rule.max:
                limits = f"outside {rule.min:,} to {rule.max:,}"
                text = f"{label} stays at {permanent:,}, {limits}"
                yield SheetChange("out_of_range", key, f"{label} is {limits}", text)

    def _pools(self, before: Sheet, after: Sheet) -> Iterator[SheetChange]:
        for pool in self.new.pools:
            label, was, now = self.new.label(pool), before.character.values.get(pool), after.stored(pool)
            if was is None:
                yield SheetChange("added", pool, f"{label} is new", f"{label} starts full, at {now:,}")
            elif now < was:
                text = f"{label} is cut from {was:,} to its maximum, {now:,}"
                yield SheetChange("over_maximum", pool, f"{label} is cut to its maximum", text)
            elif now > was and pool in before.character.cuts:
                summary = f"{label} gets back what earlier rules cut"
                yield SheetChange("changed", pool, summary, f"{summary}: {was:,} → {now:,}")
            elif now > was:
                text = f"{label} is raised from {was:,} to its minimum, {now:,}"
                yield SheetChange("out_of_range", pool, f"{label} is raised to its minimum", text)

    def _unknown(self, before: Sheet) -> Iterator[SheetChange]:
        character = before.character
        for key in self._gone_values:
            if stored := character.values.get(key):
                label = self.old.label(key)
                yield SheetChange(
                    "unknown_value", key, f"{label} is {_KEPT}", f"{label} {stored:,} is {_KEPT}"
                )
        for kind in dict.fromkeys(item.kind for item in character.items.values()):
            if kind in self._gone_items:
                yield _kept("unknown_item", kind, f"The item {item_label(self.old, kind)}")
        race = character.profile.get("race", "")
        if race in self.old.spec.races and race not in self.new.spec.races:
            yield _kept("unknown_race", race, f"The race {self.old.spec.races[race].label or label_of(race)}")
        for key, trait in character.traits.items():
            # Each mechanic has its own table of the traits that it knows, by name or by kind.
            names = (key.rpartition(":")[2], key_of(trait.name), trait.kind, f"{trait.kind}s")
            lost = [name for name in names if name in self._gone_names]
            if lost := lost or [each for each in trait.modifiers if each in self._gone_values]:
                text = f"The {trait.kind} {quoted(trait.name)} is kept, but rests on {label_of(lost[0])}"
                summary = (
                    f"A trait is kept that rests on {label_of(lost[0])}, which is no longer in the rules"
                )
                yield SheetChange(
                    "unknown_trait", lost[0], summary, f"{text}, which is no longer in the rules"
                )
        chosen = [(field, text) for field, text in character.profile.items() if field != "race"]
        fitted = [("modification", mod) for item in character.items.values() for mod in item.mods]
        for what, name in dict.fromkeys([*chosen, *fitted]):
            if name in self._gone_names:
                yield _kept("unknown_trait", name, f"The {label_of(what).lower()} {label_of(name)}")


def _set_off(sheet: Sheet, moment: Moment) -> set[str]:
    copy = Sheet(json.decode(json.encode(sheet.character), type=Character), sheet.rules)
    return {note for mechanic in sheet.rules.mechanics for note in mechanic.after_change(copy, moment)}


def _kept(kind: EffectKind, key: str, subject: str) -> SheetChange:
    return SheetChange(kind, key, f"{subject} is {_KEPT}", f"{subject} is {_KEPT}")


def _shown(value: object) -> str:
    return shortened(one_line(str(value).lower() if isinstance(value, bool) else str(value)), _SHOWN_BYTES)


def _at_every_layer(sheet: Sheet, key: str) -> tuple[int, int]:
    """The permanent and the current value. A boost must not hide a zero that shows when it ends."""
    if sheet.character.conditions:
        sheet.steady(key)
    return sheet.permanent(key), sheet.value(key)


def _readable(sheet: Sheet, key: str) -> int | None:
    try:
        return sheet.value(key) if key in sheet.rules.values else None
    except BadFormula:
        return None


def _arithmetic(rule: ValueRule | None) -> object:
    return rule and (rule.formula, rule.steady, rule.min, rule.max)


def _modifiers(rules: Ruleset) -> set[tuple[str, str, str, int]]:
    races = {
        ("race", name, *pair) for name, race in rules.spec.races.items() for pair in race.modifiers.items()
    }
    return races | {
        ("item", name, *pair) for name, item in rules.spec.items.items() for pair in item.modifiers.items()
    }


def _suspects(old: Ruleset, new: Ruleset) -> list[str]:
    """The values that can come out differently, or newly out of range."""
    found = {key for key, rule in new.values.items() if _arithmetic(rule) != _arithmetic(old.values.get(key))}
    found |= {key for _, _, key, _ in _modifiers(old) ^ _modifiers(new)}
    uses = {key: rule.formula.names for key, rule in new.values.items() if rule.formula}
    uses |= {pool: frozenset([maximum_of(pool)]) for pool in new.pools}
    while more := {key for key, names in uses.items() if key not in found and names & found}:
        found |= more
    return [key for key in new.values if key in found]


def _lost_keys(old: Mapping[str, Any], new: object) -> Iterator[str]:
    """The names of the tables, at any depth, that `new` lacks."""
    for key, table in old.items():
        if isinstance(table, dict):
            kept = new.get(key) if isinstance(new, dict) else None
            if kept is None:
                yield key_of(key)
            yield from _lost_keys(table, kept)
