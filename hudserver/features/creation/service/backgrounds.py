"""What GMs add to a character's story: modifiers on backgrounds, and certifications."""

from hudserver.errors import NotFound, Refusal
from hudserver.features.creation.rules.mechanic import BACKGROUND, CERTIFICATION
from hudserver.rules.character import Trait
from hudserver.rules.names import fold
from hudserver.rules.sheet import Sheet
from hudserver.rules.traits import find_trait, trait_key, traits_of
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.permissions import require_gm_over
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, checked, quoted

MOST_CERTIFICATIONS = 30
MOST_MODIFIERS = 6
LARGEST_MODIFIER = 100


event_kind("background", undo=None)
event_kind("certify", undo=None)
event_kind("decertify", undo=None)


def modifiable(sheet: Sheet) -> list[str]:
    """Balances are left out: a modifier on one would be money that nobody can spend."""
    return [key for key, rule in sheet.rules.values.items() if rule.test or rule.formula]


def set_modifier(game: Game, sheet: Sheet, background: str, key: str, amount: int) -> Event:
    """0 takes the modifier away."""
    trait, label = _need(game, sheet, BACKGROUND, background), sheet.rules.label(key)
    if key not in modifiable(sheet):
        raise Refusal(
            f"A background can only change a value that is rolled or has a formula. {label} does not."
        )
    if abs(amount) > LARGEST_MODIFIER:
        raise Refusal(f"A background's modifier can be at most {LARGEST_MODIFIER} either way.")
    if amount == trait.modifiers.get(key, 0):
        raise Refusal(f"{quoted(trait.name)} already gives {label} {amount:+}.")
    trait.modifiers = {name: n for name, n in (trait.modifiers | {key: amount}).items() if n}
    if len(trait.modifiers) > MOST_MODIFIERS:
        raise Refusal(f"A background can have at most {MOST_MODIFIERS} modifiers.")
    if sheet.character.status == "pending":
        sheet.fill_pools()
    text = f"{game.actor_name} sets {sheet.name}'s background {quoted(trait.name)}: {label} {amount:+}"
    return game.record("background", text, about=[sheet], visibility="private")


def certify(game: Game, sheet: Sheet, name: str) -> Event:
    require_gm_over(game, sheet)
    if sheet.character.status != "active":
        raise Refusal(f"{sheet.name} is {sheet.states()[0]}.")
    name = checked(name, CERTIFICATION, NAME_LENGTH)
    if not fold(name):
        raise Refusal("A certification needs a name, and dashes alone are not one.")
    if find_trait(sheet, CERTIFICATION, name):
        raise Refusal(f"{sheet.name} already has {quoted(name)}.")
    if len(traits_of(sheet, CERTIFICATION)) >= MOST_CERTIFICATIONS:
        raise Refusal(f"A character can have at most {MOST_CERTIFICATIONS} certifications.")
    sheet.character.traits[trait_key(CERTIFICATION, name)] = Trait(CERTIFICATION, name)
    text = f"{game.actor_name} grants {sheet.name} {quoted(name)} as a certification"
    return game.record("certify", text, about=[sheet], visibility="private")


def decertify(game: Game, sheet: Sheet, name: str) -> Event:
    trait = _need(game, sheet, CERTIFICATION, name)
    sheet.character.traits = {key: each for key, each in sheet.character.traits.items() if each is not trait}
    text = f"{game.actor_name} takes {quoted(trait.name)} from {sheet.name}'s certifications"
    return game.record("decertify", text, about=[sheet], visibility="private")


def _need(game: Game, sheet: Sheet, kind: str, name: str) -> Trait:
    require_gm_over(game, sheet)
    trait = find_trait(sheet, kind, name)
    if trait is None:
        raise NotFound(f"{sheet.name} has no {kind} called {quoted(name[:NAME_LENGTH])}.")
    return trait
