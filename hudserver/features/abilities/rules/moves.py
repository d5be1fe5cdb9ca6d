"""What an ability's entry may say, and a move: an ability or a weapon as one character can use it."""

from dataclasses import dataclass, field
from typing import Annotated

from hudserver.dice.notation import Notation
from hudserver.features.effects.rules.effect import summary
from hudserver.rules.boosts import boost_text
from hudserver.rules.fields import (
    AbilityKey,
    Accuracy,
    Amount,
    EffectKey,
    Label,
    OwnDice,
    PoolKey,
    Spec,
    ValueKey,
)
from hudserver.rules.item_spec import Boost
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key, Ref

ABILITY = "ability"


class AbilityKind(Spec):
    """Abilities of a kind without a `pool` are free. `custom_cost` is what a player's own design starts at."""

    attribute: ValueKey
    label: Label = ""
    pool: PoolKey | None = None
    needs_form: bool = False
    custom_cost: Amount = 0


class Ability(Spec):
    """It does `damage`, or else `restores` and gives a `boost`. With none of these it is for the story."""

    kind: Annotated[str, Ref("abilities.kinds")]
    label: Label = ""
    text: Annotated[str, Bounds(maximum=300)] = ""
    house: bool = False
    cost: Amount = 0
    damage: OwnDice | None = None
    attribute: ValueKey | None = None
    accuracy: Accuracy = 0
    restores: dict[PoolKey, OwnDice] = {}
    boost: Boost | None = None
    on_others: bool = False
    tags: list[Key] = []
    requires: dict[ValueKey, int] = {}
    after: list[AbilityKey] = []
    races: list[Annotated[str, Ref("races")]] = []
    learnable: bool = True
    starter: bool = False
    # An attack gives it to whoever it hits.
    effect: EffectKey | None = None


@dataclass(frozen=True, slots=True)
class Move:
    """`attribute` names the value that is added to damage. `cost` is before waivers. A weapon has a `slot`."""

    key: str
    label: str
    damage: Notation | None
    attribute: str
    accuracy: int = 0
    cost: dict[str, int] = field(default_factory=dict)
    needs_form: bool = False
    tags: tuple[str, ...] = ()
    requires: dict[str, int] = field(default_factory=dict)
    restores: dict[str, Notation] = field(default_factory=dict)
    boost: Boost | None = None
    on_others: bool = False
    slot: str | None = None
    effect: str | None = None

    def text(self, rules: Ruleset) -> str:
        """For example “1d6 + INT, +1 to hit, 1 EP”."""
        parts = [f"{self.damage} + {rules.label(self.attribute)}"] if self.damage else []
        if self.accuracy:
            parts.append(f"{self.accuracy:+} to hit")
        parts += [f"restores {dice} {rules.label(pool)}" for pool, dice in self.restores.items()]
        if self.boost:
            parts.append(boost_text(rules, self.boost))
        if self.effect:
            parts.append(summary(rules, self.effect))
        if self.cost:
            parts.append(f"costs {rules.amounts(self.cost)}")
        if self.needs_form:
            parts.append("only when transformed")
        return ", ".join(parts) or "no effect on numbers"
