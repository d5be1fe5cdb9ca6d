"""Finding a character's traits by name, and putting them in words."""

from collections.abc import Mapping

from hudserver.rules.character import Trait
from hudserver.rules.names import fold, key_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet


def trait_key(kind: str, name: str) -> str:
    return f"{kind}:{key_of(name)}"


def traits_of(sheet: Sheet, kind: str) -> dict[str, Trait]:
    return {key: trait for key, trait in sheet.character.traits.items() if trait.kind == kind}


def find_trait(sheet: Sheet, kind: str, name: str) -> Trait | None:
    return next((each for each in traits_of(sheet, kind).values() if fold(each.name) == fold(name)), None)


def trait_text(sheet: Sheet, trait: Trait) -> str:
    """For example “Ex-soldier (positive, Dodge +5)”."""
    notes = [*trait.tags, *(f"{sheet.rules.label(key)} {n:+}" for key, n in trait.modifiers.items())]
    return f"{trait.name} ({', '.join(notes)})" if notes else trait.name


def signed(rules: Ruleset, modifiers: Mapping[str, int]) -> list[str]:
    return [f"{rules.label(key)} {amount:+}" for key, amount in modifiers.items() if amount]
