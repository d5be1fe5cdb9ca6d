"""The types that a ruleset's tables are written in."""

from typing import Annotated

import msgspec

from hudserver.dice.formula import Formula
from hudserver.dice.notation import Notation
from hudserver.rules.dice_keys import OneAmount
from hudserver.rules.schema import Bounds, Ref, Variables

LARGEST_VALUE = 1_000_000_000

ValueKey = Annotated[str, Ref("values")]
PoolKey = Annotated[str, Ref("pools")]
EffectKey = Annotated[str, Ref("effects")]
Label = Annotated[str, Bounds(maximum=64)]
Amount = Annotated[int, Bounds(0, LARGEST_VALUE)]
Modifiers = dict[ValueKey, Annotated[int, Bounds(-1_000_000, 1_000_000)]]
OfValue = Annotated[Formula, Variables("value")]
# Dice that are the same for everyone, and dice that may name the values of the character who rolls them.
FixedDice = Annotated[Notation, OneAmount(own_values=False)]
OwnDice = Annotated[Notation, OneAmount(own_values=True)]
Price = dict[ValueKey, Amount]


class Spec(msgspec.Struct, kw_only=True):
    """The base of every table in a ruleset."""


AbilityKey = Annotated[str, Ref("abilities.catalogue")]


Accuracy = Annotated[int, Bounds(-100, 100)]
