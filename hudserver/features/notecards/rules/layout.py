"""The labels and headings that a ruleset's cards use, and the shapes that are only decoration."""

import json
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Literal

from hudserver.features.creation.rules.draft import Field
from hudserver.features.creation.rules.kinds.identity import Profile
from hudserver.features.creation.rules.kinds.purchases import Purchases
from hudserver.features.creation.rules.kinds.traits import Slots, Traits
from hudserver.features.creation.rules.mechanic import Creation, plan_of
from hudserver.features.factions.rules import Factions
from hudserver.features.notecards.rules.mechanic import Notecard
from hudserver.rules.mechanic import CardSection
from hudserver.rules.names import fold, label_of
from hudserver.rules.ruleset import Ruleset, maximum_of, per_ruleset
from hudserver.text import NAME_LENGTH, one_line

NAME = "name"
# Text in straight quotation marks is taken exactly as it stands, with JSON's escapes.
LITERAL = r'"(?:[^"\\]|\\["\\])*"'
NOTHING = ("", "none", "na", "nil", "tbd")
BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_EXAMPLE = re.compile(r"\W*(?:example\b|e\.g\.)", re.IGNORECASE)


def squash(text: str) -> str:
    """The form in which “Bullet-proof vest:” and “bulletproof_vest” are equal."""
    return "".join(filter(str.isalnum, fold(text)))


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def unquoted(text: str) -> str:
    return one_line(json.loads(text)) if re.fullmatch(LITERAL, text) else text


@dataclass(frozen=True)
class Part:
    """What stands under one heading. `key` is a trait's kind, or the profile entry of a story."""

    kind: Literal["numbers", "traits", "items", "story"]
    key: str
    label: str
    values: tuple[str, ...] = ()


class Layout:
    def __init__(self, rules: Ruleset) -> None:
        self.rules, self.table = rules, rules.find(Notecard) or Notecard()
        self.entries: dict[str, Field] = {}
        # By kind of trait: the tags that creation sorts it by.
        self.tags: dict[str, list[str]] = {}
        self.sections = card_sections(rules)
        self._learn_steps()
        stories = [k for k, f in self.entries.items() if f.kind == "text" and f.maximum > NAME_LENGTH]
        self.facts = [key for key in self._profile_keys() if key not in stories]
        self.parts = [
            *self._number_parts(),
            *(Part("traits", kind, self.table.labels.get(kind, _plural(kind))) for kind in self.tags),
            Part("items", "equipment", self.table.labels.get("equipment", "Equipment")),
            *(Part("story", key, self.label(key)) for key in stories),
        ]
        self.headings = self._headings()
        self.numbers = self._numbers()
        self.texts = {
            squash(name): key
            for key in (NAME, *self.facts)
            for name in (key, self.label(key), *self.table.headings.get(key, ()))
        } | {"charactername": NAME}
        self.items = {
            squash(name): k for k, spec in rules.spec.items.items() for name in (k, spec.label or k)
        }

    def label(self, key: str) -> str:
        return self.table.labels.get(key) or (
            self.entries[key].label if key in self.entries else label_of(key)
        )

    def unit(self, key: str) -> str:
        return self.table.units.get(key, "%" if self.rules.values[key].group in self.table.percent else "")

    def is_hint(self, text: str) -> bool:
        return bool(_EXAMPLE.match(text)) or any(fold(hint) in fold(text) for hint in self.table.hints)

    def without_hints(self, text: str) -> str:
        """The text, less the hints that the blank sheet has in brackets."""
        return one_line(BRACKETS.sub(lambda note: "" if self.is_hint(note[1]) else note[0], text))

    def is_plain(self, text: str, *, labelled: bool = False) -> bool:
        """Whether a player's text can be written without quotation marks and still be read as itself."""
        word = squash(text)
        labels: list[Container[str]] = [self.headings, self.numbers, self.texts, *self.tags.values()]
        taken = [NOTHING, *(() if labelled else labels)]
        return (
            bool(re.fullmatch(r"[^\W_]+(?:[ '-][^\W_]+)*", text))
            and not any(word in names for names in taken)
            and not self.is_hint(text)
        )

    def _learn_steps(self) -> None:
        slots: list[Slots] = []
        for step in plan_of(self.rules).steps.values() if self.rules.find(Creation) else ():
            if isinstance(step, Profile):
                self.entries |= {key: each.field(key) for key, each in step.entries.items() if not each.value}
            elif isinstance(step, Traits | Purchases):
                slots += step.slots.values()
        for each in slots:
            tags = self.tags.setdefault(each.trait, [])
            if each.tag and each.tag not in tags:
                tags.append(each.tag)
        for kind in self.sections:
            self.tags.setdefault(kind, [])

    def _profile_keys(self) -> list[str]:
        races, creation = self.rules.spec.races.values(), self.rules.find(Creation)
        wanted = {
            "race": races,
            "gender": any(race.genders for race in races),
            "faction": self.rules.find(Factions),
            "rank": self.rules.find(Factions),
            "serial": creation and creation.serial,
        }
        return list(dict.fromkeys([*self.table.profile, *(k for k in wanted if wanted[k]), *self.entries]))

    def _number_parts(self) -> Iterator[Part]:
        rules = self.rules
        left = dict.fromkeys(key for key, rule in rules.values.items() if rule.group or key in rules.pools)

        def part(key: str, label: str, groups: list[str], values: list[str]) -> Part:
            keys = [*(rule.key for group in groups for rule in rules.in_group(group)), *values]
            taken = tuple(each for each in dict.fromkeys(keys) if each in left)
            for each in taken:
                del left[each]
            return Part("numbers", key, label, taken)

        parts = [
            *(part(k, s.label or label_of(k), s.groups, s.values) for k, s in self.table.sections.items()),
            *(part(group, rules.group_label(group), [group], []) for group in rules.spec.groups),
            part("pools", "Pools", [], list(rules.pools)),
        ]
        return (each for each in parts if each.values)

    def _headings(self) -> dict[str, Part]:
        groups = [Part("numbers", key, self.rules.group_label(key)) for key in self.rules.spec.groups]
        found = {}
        for part in (*groups, *self.parts):
            more = ("Inventory", "Items", "Gear") if part.kind == "items" else ()
            for name in (part.key, *more, *self.table.headings.get(part.key, ())):
                found[squash(name)] = part
        return found | {squash(part.label): part for part in (*groups, *self.parts)}

    def _numbers(self) -> dict[str, str]:
        """Later names win: a short form, then aliases, then labels, then keys."""
        rules = self.rules
        values = rules.values.values()
        short = {
            squash(rule.label).removesuffix(squash(rules.group_label(rule.group))): rule.key
            for rule in values
            if rule.group
        }
        maxima = {squash(f"max {rules.label(pool)}"): maximum_of(pool) for pool in rules.pools}
        found = short | maxima | {squash(name): rule.key for rule in values for name in rule.aliases}
        found |= {squash(rule.label): rule.key for rule in values} | {squash(k): k for k in rules.values}
        return {name: key for name, key in found.items() if name}


def card_sections(rules: Ruleset) -> dict[str, CardSection]:
    """Those that the game's mechanics add, by kind of trait."""
    found = [section for mechanic in rules.mechanics for section in mechanic.card_sections()]
    return {section.kind: section for section in sorted(found, key=lambda each: each.order)}


@per_ruleset
def layout_of(rules: Ruleset) -> Layout:
    return Layout(rules)


def _plural(kind: str) -> str:
    label = label_of(kind)
    return f"{label[:-1]}ies" if re.search("[^aeiou]y$", label) else f"{label}s"
