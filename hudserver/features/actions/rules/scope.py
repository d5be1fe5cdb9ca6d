"""What the names in an action's formulas stand for."""

from collections.abc import Iterator
from dataclasses import dataclass

from hudserver.dice.notation import Notation
from hudserver.dice.source import Dice
from hudserver.features.combat.rules import Arm
from hudserver.features.gear.rules import armour
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet

TARGET = "target."
ARMOUR_NAMES = ("armour", "armor")
_OF_WEAPON = ("weapon", "weapon.damage", "weapon.skill")
_AFTER_THE_ROLL = ("margin", "total")


def known_names(rules: Ruleset, *, rolled: bool) -> Iterator[str]:
    """`rolled` is whether the formula is worked out after the test."""
    yield from rules.values
    yield from (TARGET + name for name in (*rules.values, *ARMOUR_NAMES))
    yield from (*_OF_WEAPON, *ARMOUR_NAMES, *(_AFTER_THE_ROLL if rolled else ()))


def counts_armour(rules: Ruleset, damage: Notation) -> bool:
    """Whether a formula takes the target's armour off by itself."""
    return any(
        name.removeprefix(TARGET) in ARMOUR_NAMES and name not in rules.values for name in damage.names
    )


@dataclass(frozen=True, slots=True)
class Scope:
    """A plain name is the actor's. A value of the game's own wins over a word such as `margin`."""

    actor: Sheet
    target: Sheet
    arm: Arm
    margin: int = 0
    total: int = 0
    ignores_armour: bool = False

    def __call__(self, name: str) -> int | Notation:
        values, weapon = self.actor.rules.values, self.arm.weapon
        if name in values:
            return self.actor.value(name)
        theirs = name.removeprefix(TARGET)
        if theirs in ARMOUR_NAMES:
            own = self.target.value(theirs) if theirs in values else 0
            return 0 if self.ignores_armour else own + armour.rating(self.target, weapon.type)
        if theirs in values:
            return self.target.value(theirs)
        if name == "weapon.skill":
            return self.actor.value(weapon.skill) if weapon.skill else 0
        return {"margin": self.margin, "total": self.total}.get(name, weapon.damage)

    def number(self, formula: Notation | None) -> int:
        """For a formula without dice."""
        return 0 if formula is None else formula.filled(self).minimum

    def rolled(self, formula: Notation, dice: Dice) -> int:
        """Never refuses, as a test has been rolled by now, and never gives less than 0."""
        return max(0, formula.filled(self).roll(dice).total)
