"""The types that a ruleset's tables are written in."""

from typing import Annotated

import msgspec

from hudserver.dice.formula import Formula
from hudserver.rules.schema import Bounds, Ref, Variables

LARGEST_VALUE = 1_000_000_000

ValueKey = Annotated[str, Ref("values")]
PoolKey = Annotated[str, Ref("pools")]
EffectKey = Annotated[str, Ref("effects")]
Label = Annotated[str, Bounds(maximum=64)]
Amount = Annotated[int, Bounds(0, LARGEST_VALUE)]
Modifiers = dict[ValueKey, Annotated[int, Bounds(-1_000_000, 1_000_000)]]
OfValue = Annotated[Formula, Variables("value")]
Price = dict[ValueKey, Amount]


class Spec(msgspec.Struct, kw_only=True):
    """The base of every table in a ruleset."""


AbilityKey = Annotated[str, Ref("abilities.catalogue")]


Accuracy = Annotated[int, Bounds(-100, 100)]
