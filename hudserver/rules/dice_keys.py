"""What a ruleset's dice must be like where they give one amount, such as a weapon's damage."""

from collections.abc import Collection
from dataclasses import dataclass

from hudserver.dice.notation import Notation
from hudserver.errors import Refusal
from hudserver.rules.names import did_you_mean


@dataclass(frozen=True)
class OneAmount:
    """Marks such a key. With `own_values`, its dice may name the values of the character who rolls."""

    own_values: bool

    def check(self, dice: Notation, values: Collection[str]) -> None:
        if dice.repeats > 1:
            raise Refusal("These dice give one amount, so they cannot be repeated. Use more dice instead.")
        if dice.goal:
            raise Refusal(f"These dice give an amount, not a success or a failure. Leave out {dice.goal}.")
        for name in sorted(dice.names):
            if not self.own_values:
                raise Refusal(f"These dice are the same for everyone, so they cannot use “{name[:40]}”.")
            if name not in values:
                raise Refusal(
                    f"The dice use “{name[:40]}”, which is not a value.{did_you_mean(name, values)}"
                )
        if divisor := dice.unsafe_divisor():
            raise Refusal(f"This divides by {divisor}, which could be 0. Write max(1, {divisor}).")
