"""A character's one ability of its player's own design, which does nothing until a GM approves it."""

from dataclasses import dataclass

from hudserver.dice.notation import Notation
from hudserver.features.abilities.rules.moves import ABILITY
from hudserver.rules.character import Character, Trait
from hudserver.rules.sheet import Sheet

CUSTOM = "custom"
SLOT = f"{ABILITY}:{CUSTOM}"
NO_DAMAGE = "none"
WAITING, APPROVED, RETURNED = "waiting", "approved", "returned"


@dataclass(frozen=True, slots=True)
class Design:
    """`damage` is dice, or `NO_DAMAGE`."""

    name: str
    text: str
    kind: str
    damage: str
    attribute: str
    cost: int
    status: str = WAITING
    tags: tuple[str, ...] = ()

    @property
    def dice(self) -> Notation | None:
        return None if self.damage == NO_DAMAGE else Notation.parse(self.damage)


def design_of(sheet: Sheet) -> Design | None:
    trait = sheet.character.traits.get(SLOT)
    if trait is None:
        return None
    kind, damage, attribute, status = (
        str(trait.details[key]) for key in ("kind", "damage", "attribute", "status")
    )
    cost = int(trait.details["cost"])
    return Design(trait.name, trait.text, kind, damage, attribute, cost, status, tuple(trait.tags))


def has_design_waiting(character: Character) -> bool:
    trait = character.traits.get(SLOT)
    waits = trait is not None and trait.details.get("status") == WAITING
    return waits and character.status in ("active", "pending")


def keep(sheet: Sheet, design: Design) -> None:
    details = {key: getattr(design, key) for key in ("kind", "damage", "attribute", "cost", "status")}
    sheet.character.traits[SLOT] = Trait(
        ABILITY, design.name, design.text, tags=list(design.tags), details=details
    )
