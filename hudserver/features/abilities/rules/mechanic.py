"""Abilities: what a character knows, what using one costs, and what it does other than damage."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated, ClassVar

import msgspec

from hudserver.errors import Refusal
from hudserver.features.abilities.rules.custom_ability import (
    APPROVED,
    CUSTOM,
    NO_DAMAGE,
    RETURNED,
    SLOT,
    WAITING,
    Design,
    design_of,
)
from hudserver.features.abilities.rules.moves import ABILITY, Ability, AbilityKind, Move
from hudserver.features.effects.rules import bearing
from hudserver.features.gear.rules import fittings
from hudserver.features.gear.rules.wording import RESTORED
from hudserver.features.modifications.rules import Modifications
from hudserver.features.qualities.rules import BARS, WAIVES, effect_subjects, other_skills, trait_that
from hudserver.rules import harm
from hudserver.rules.actions import Action
from hudserver.rules.boosts import boost_kind, boost_text
from hudserver.rules.character import Trait
from hudserver.rules.fields import AbilityKey, FixedDice, Spec, ValueKey
from hudserver.rules.inventory import equipped
from hudserver.rules.mechanic import CardSection, Mechanic, Moment
from hudserver.rules.names import fold, key_of, label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key, Mistake
from hudserver.rules.sheet import Sheet
from hudserver.rules.traits import traits_of
from hudserver.rules.wording import Phrase
from hudserver.text import as_a_name, aside, quoted

PAID = Phrase("ability_paid", "{name} has {pool}")
USED = Phrase("ability_used", "{name} uses {ability}{comment}: {effects}")
USED_ON = Phrase("ability_used_on", "{name} uses {ability} on {target}{comment}: {effects}")
FORCE = Phrase("ability_force", "{dice} + {added} = {total} in force, and nobody is hurt")
NO_EFFECT = Phrase("ability_no_effect", "no effect on numbers")
FADES = Phrase("ability_fades", "{ability} wears off for {name}")

# The conditions in which a character counts as transformed.
FORMS = ("form", "flipside")
BOOST = "ability_boost:"


class Custom(Spec):
    """What a player can choose from when designing an ability."""

    dice: Annotated[list[FixedDice], Bounds(1, 10)]
    attributes: Annotated[list[ValueKey], Bounds(1, 10)]


class Abilities(Mechanic, kw_only=True):
    """`weapon_attribute` is added to the damage of a weapon that names no `skill`."""

    key: ClassVar[str] = "abilities"

    kinds: Annotated[dict[Key, AbilityKind], Bounds(1, 10)]
    catalogue: Annotated[dict[Key, Ability], Bounds(1, 500)]
    weapon_attribute: ValueKey
    innate: list[AbilityKey] = msgspec.field(default_factory=list)
    custom: Custom | None = None

    def label(self, key: str) -> str:
        return (self.catalogue[key].label if key in self.catalogue else "") or label_of(key)

    def kind_label(self, kind: str) -> str:
        return self.kinds[kind].label or label_of(kind)

    def named(self, name: str) -> str | None:
        return next((key for key in self.catalogue if fold(name) in (fold(key), fold(self.label(key)))), None)

    def known(self, sheet: Sheet) -> list[str]:
        """Catalogue keys. An ability that later rules have dropped stays on the sheet and does nothing."""
        keys = [slot.partition(":")[2] for slot in traits_of(sheet, ABILITY) if slot != SLOT]
        return [key for key in dict.fromkeys([*self.innate, *keys]) if key in self.catalogue]

    def teach(self, sheet: Sheet, key: str) -> None:
        sheet.character.traits[f"{ABILITY}:{key}"] = Trait(ABILITY, self.label(key))

    def move(self, key: str) -> Move:
        return self._move(key, self.label(key), self.catalogue[key])

    def designed(self, rules: Ruleset, design: Design) -> Move | None:
        """None where later rules have dropped what the design was built on."""
        if design.kind not in self.kinds or design.attribute not in rules.values:
            return None
        ability = Ability(design.kind, cost=design.cost, damage=design.dice, attribute=design.attribute)
        return replace(self._move(CUSTOM, as_a_name(design.name), ability), tags=design.tags)

    def moves(self, sheet: Sheet) -> list[Move]:
        """Known abilities, then equipped weapons and what their modifications add."""
        found = [self.move(key) for key in self.known(sheet)]
        design = design_of(sheet)
        if design and design.status == APPROVED and (own := self.designed(sheet.rules, design)):
            found.append(own)
        keys = {move.key for move in found}
        return found + list({move.key: move for move in self._armed(sheet) if move.key not in keys}.values())

    def attacks(self, sheet: Sheet) -> list[Move]:
        return [move for move in self.moves(sheet) if move.damage]

    def price(self, sheet: Sheet, move: Move) -> dict[str, int]:
        return {} if trait_that(sheet, WAIVES, (move.key, *move.tags)) else move.cost

    def why_not(self, sheet: Sheet, move: Move) -> str | None:
        rules = sheet.rules
        if trait := trait_that(sheet, BARS, (move.key, *move.tags)):
            return f"{quoted(trait.name)} keeps {sheet.name} from using {move.label}."
        if move.needs_form and not any(form in sheet.character.conditions for form in FORMS):
            return f"{sheet.name} can use {move.label} only while transformed."
        for key, least in move.requires.items():
            if (has := sheet.steady(key)) < least:
                return f"{move.label} needs {rules.label(key)} {least}, and {sheet.name} has {has}."
        for pool, cost in self.price(sheet, move).items():
            if (has := sheet.value(pool)) < cost:
                return f"{move.label} costs {rules.amount(pool, cost)}, and {sheet.name} has {has}."
        if move.slot and 0 < _capacity(sheet, move.slot) <= sheet.character.items[move.slot].shots_fired:
            return f"{move.label} is out of ammunition. Reload first."
        return None

    def pay(self, sheet: Sheet, move: Move) -> list[str]:
        """Takes the cost, or refuses, and says how the payer's pools then stand."""
        if reason := self.why_not(sheet, move):
            raise Refusal(reason)
        price = self.price(sheet, move)
        sheet.pay(price)
        if move.slot and _capacity(sheet, move.slot):
            sheet.character.items[move.slot].shots_fired += 1
        return pools_left(sheet, price)

    def apply(
        self, move: Move, user: Sheet, target: Sheet, moment: Moment
    ) -> tuple[list[str], dict[str, object]]:
        """What a move does other than damage, in words and as an event's facts.

        One that cannot be used on others falls on its user.
        """
        rules, target = user.rules, target if move.on_others else user
        # Otherwise any healer could undo a knockout.
        target.require_able(Action.FIGHT)
        notes, restored = [], {}
        for pool, dice in move.restores.items():
            effect = harm.heal(target, pool, max(0, dice.filled(user.value).roll(moment.dice).total))
            restored[pool] = effect.amount
            notes.append(rules.say(RESTORED, amount=effect.amount, pool=effect.text))
        if boost := move.boost:
            _BOOSTS.start(target, move.key, boost, moment.now)
            notes.append(boost_text(rules, boost))
        if move.effect:
            notes.append(bearing.give(target, move.effect, moment, giver=user))
        return notes or [rules.say(NO_EFFECT)], {"recipient": target.id, "restored": restored}

    def unset_means(self, rules: Ruleset, field: str) -> str | None:
        return rules.label(self.weapon_attribute) if field == "weapon.skill" else None

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        for key, ability in self.catalogue.items():
            place = f"catalogue.{key}"
            if key == CUSTOM or key in rules.spec.items:
                yield Mistake(place, "An item or a player's own ability has this key. Use another.")
            if ability.cost and not self.kinds[ability.kind].pool:
                yield Mistake(f"{place}.cost", f"The kind {ability.kind} has no pool to pay this from.")
            if ability.damage and (ability.restores or ability.boost):
                yield Mistake(f"{place}.damage", "An attack cannot also restore or boost. Make it two.")
            if key in ability.after:
                yield Mistake(f"{place}.after", "An ability cannot come after itself.")

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        names = [self.label(key) for key in self.known(sheet)]
        if design := design_of(sheet):
            state = {APPROVED: "", WAITING: " (awaits a GM)"}.get(design.status, " (to be redesigned)")
            names.append(as_a_name(design.name) + state)
        if names:
            yield "Abilities", ", ".join(names)

    def card_sections(self) -> Iterable[CardSection]:
        choices = {key: self.label(key) for key in self.catalogue}
        return [CardSection(ABILITY, order=30, choices=choices, place=partial(design_from_card, self))]

    def _move(self, key: str, label: str, ability: Ability) -> Move:
        kind = self.kinds[ability.kind]
        return Move(
            key,
            label,
            ability.damage,
            ability.attribute or kind.attribute,
            ability.accuracy,
            cost={kind.pool: ability.cost} if kind.pool and ability.cost else {},
            needs_form=kind.needs_form,
            tags=tuple(map(key_of, ability.tags)),
            restores=ability.restores,
            boost=ability.boost,
            on_others=ability.on_others,
            effect=ability.effect,
        )

    def _armed(self, sheet: Sheet) -> Iterator[Move]:
        workshop = sheet.rules.find(Modifications)
        for each in equipped(sheet):
            weapon = each.spec.weapon
            if weapon is None or fittings.under_way(each.item):
                continue
            mods = workshop.on(each.item) if workshop else []
            requires = dict(each.spec.requires)
            for mod in mods:
                requires |= {key: max(n, requires.get(key, n)) for key, n in mod.requires.items()}
            damage = next((mod.damage for mod in reversed(mods) if mod.damage), weapon.damage)
            yield Move(
                each.slot,
                each.label,
                replace(damage, constant=damage.constant + sum(mod.extra_damage for mod in mods)),
                weapon.skill or self.weapon_attribute,
                weapon.accuracy + sum(mod.accuracy for mod in mods),
                tags=tuple(each.spec.tags),
                requires=requires,
                slot=each.slot,
                effect=weapon.effect,
            )
            yield from (replace(self.move(key), requires=requires) for mod in mods for key in mod.abilities)


def require_needed(move: Move, target: Sheet) -> None:
    only_restores = move.restores and not move.boost and not move.effect
    if only_restores and all(target.value(p) >= target.maximum(p) for p in move.restores):
        raise Refusal(f"{target.name} is already at {', '.join(map(target.reading, move.restores))}.")


def pools_left(sheet: Sheet, pools: Iterable[str], phrase: Phrase = PAID) -> list[str]:
    """One sentence, or none for no pools. It names the character, as it often follows another's numbers."""
    readings = ", ".join(sheet.reading(pool) for pool in dict.fromkeys(pools))
    return [sheet.rules.say(phrase, name=sheet.name, pool=readings)] if readings else []


def told(move: Move, user: Sheet, target: Sheet, comment: str, effects: Iterable[str]) -> str:
    return user.rules.say(
        USED if target.id == user.id else USED_ON,
        name=user.name,
        ability=move.label,
        target=target.name,
        comment=aside(comment),
        effects=". ".join(effects),
    )


def _source(sheet: Sheet, key: str) -> str:
    abilities = sheet.rules.find(Abilities)
    return abilities.label(key) if abilities else label_of(key)


def _fades(sheet: Sheet, key: str) -> str:
    return sheet.rules.say(FADES, ability=_source(sheet, key), name=sheet.name)


_BOOSTS = boost_kind(BOOST, _fades, _source)


def _capacity(sheet: Sheet, slot: str) -> int:
    weapon = sheet.rules.spec.items[sheet.character.items[slot].kind].weapon
    return weapon.capacity if weapon else 0


def design_from_card(
    abilities: Abilities, sheet: Sheet, trait: Trait, settings: dict[str, str]
) -> str | None:
    """A player's own ability, as a notecard writes it. None for any other."""
    parts = ("kind", "damage", "attribute", "cost", "status")
    if not settings.keys() >= set(parts):
        return None
    given, custom = {key: settings.pop(key) for key in parts}, abilities.custom
    if not (
        custom
        and given["kind"] in abilities.kinds
        and given["damage"] in (NO_DAMAGE, *map(str, custom.dice))
        and given["attribute"] in custom.attributes
        and given["status"] in (WAITING, APPROVED, RETURNED)
        and re.fullmatch("[0-9]{1,10}", given["cost"])
    ):
        raise Refusal("These rules do not allow an ability of that design.")
    trait.details = {**given, "cost": int(given["cost"])}
    return SLOT


@effect_subjects
def _tags(rules: Ruleset, effect: str) -> list[str]:
    abilities = rules.find(Abilities) if effect in (WAIVES, BARS) else None
    return [tag for each in abilities.catalogue.values() for tag in each.tags] if abilities else []


@other_skills
def _knows_an_ability_tagged(sheet: Sheet, skill: str) -> bool:
    abilities = sheet.rules.find(Abilities)
    return any(skill in move.tags and not move.slot for move in (abilities.moves(sheet) if abilities else []))
