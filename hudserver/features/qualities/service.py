"""Qualities and flaws that are gained and lost, and their effects. All of it is for a GM to decide."""

from hudserver.errors import NotFound, Refusal
from hudserver.features.qualities.rules import Qualities, effects_text, has_effects, held, modifiable
from hudserver.rules.character import Trait
from hudserver.rules.names import fold, key_of
from hudserver.rules.schema import MAX_KEY_CHARACTERS
from hudserver.rules.sheet import Sheet
from hudserver.rules.traits import find_trait, trait_key
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.permissions import require_gm_over
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, checked, quoted

MOST_EFFECTS = 8
LARGEST_MODIFIER = 100


event_kind("trait", undo=None)


def give(game: Game, sheet: Sheet, kind: str, name: str) -> Event:
    """A sample's name brings its effects, also to a trait that the player has already named so."""
    require_gm_over(game, sheet)
    rule, name = sheet.rules.need(Qualities), checked(name, kind, NAME_LENGTH)
    if not fold(name):
        raise Refusal(f"A {kind} needs a name, and dashes alone are not one.")
    key = rule.named(name)
    sample = rule.samples[key] if key else None
    if sample and sample.kind != kind:
        raise Refusal(f"{quoted(name)} is a {sample.kind}.")
    alike = (
        each for each in held(sheet).values() if key and each.kind == kind and rule.named(each.name) == key
    )
    trait = next(alike, None) or find_trait(sheet, kind, name)
    if trait and (sample is None or has_effects(trait)):
        raise Refusal(f"{sheet.name} already has {quoted(trait.name)}.")
    if trait is None:
        if len(held(sheet)) >= rule.most:
            raise Refusal(f"A character can have at most {rule.most} qualities and flaws.")
        name = rule.label(key) if key else name
        trait = sheet.character.traits[trait_key(kind, name)] = Trait(kind, name)
    if sample:
        trait.modifiers, trait.tags = dict(sample.modifiers), sample.tags()
    return _record(game, sheet, trait, f"gives {sheet.name} the")


def remove(game: Game, sheet: Sheet, slot: str) -> Event:
    trait = _need(game, sheet, slot)
    del sheet.character.traits[slot]
    text = f"{game.actor_name} takes the {trait.kind} {quoted(trait.name)} from {sheet.name}"
    return game.record("trait", text, about=[sheet], visibility="private")


def set_modifier(game: Game, sheet: Sheet, slot: str, key: str, amount: int) -> Event:
    """0 takes the modifier away."""
    trait, label = _need(game, sheet, slot), sheet.rules.label(key)
    if key not in modifiable(sheet.rules):
        raise Refusal(f"A trait can only change a value that is rolled or has a formula. {label} does not.")
    if abs(amount) > LARGEST_MODIFIER:
        raise Refusal(f"A trait's modifier can be at most {LARGEST_MODIFIER} either way.")
    if amount == trait.modifiers.get(key, 0):
        raise Refusal(f"{quoted(trait.name)} already gives {label} {amount:+}.")
    trait.modifiers = {name: n for name, n in (trait.modifiers | {key: amount}).items() if n}
    return _record(game, sheet, trait, f"sets {sheet.name}'s")


def add_effect(game: Game, sheet: Sheet, slot: str, effect: str, subject: str) -> Event:
    trait = _need(game, sheet, slot)
    subject = key_of(checked(subject, "subject", MAX_KEY_CHARACTERS))
    if not subject.replace("_", "").isalnum():
        raise Refusal("Name it with letters and digits, such as “chaos”.")
    if (tag := f"{effect}:{subject}") in trait.tags:
        raise Refusal(f"{quoted(trait.name)} already has that effect.")
    trait.tags = [*trait.tags, tag]
    return _record(game, sheet, trait, f"sets {sheet.name}'s")


def clear_effects(game: Game, sheet: Sheet, slot: str) -> Event:
    trait = _need(game, sheet, slot)
    if not has_effects(trait):
        raise Refusal(f"{quoted(trait.name)} has no effects.")
    trait.modifiers, trait.tags = {}, []
    return _record(game, sheet, trait, f"sets {sheet.name}'s")


def _need(game: Game, sheet: Sheet, slot: str) -> Trait:
    require_gm_over(game, sheet)
    trait = held(sheet).get(slot)
    if trait is None:
        raise NotFound(f"{sheet.name} has no such quality or flaw.")
    return trait


def _record(game: Game, sheet: Sheet, trait: Trait, doing: str) -> Event:
    if len(trait.modifiers) + len(trait.tags) > MOST_EFFECTS:
        raise Refusal(f"A trait can have at most {MOST_EFFECTS} effects.")
    if sheet.character.status == "pending":
        sheet.fill_pools()
    text = f"{game.actor_name} {doing} {trait.kind} {quoted(trait.name)}: {effects_text(sheet.rules, trait)}"
    return game.record("trait", text, about=[sheet], visibility="private")
