"""How rules would play, shown before they are applied. Features give the previews, and none touches a community."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from hudserver.loader import Hook
from hudserver.rules.ruleset import Ruleset


@dataclass(frozen=True, slots=True)
class Preview:
    """`bars` are a chart: each has a label and a share from 0 to 1."""

    heading: str
    lines: list[str]
    bars: list[tuple[str, float]] = field(default_factory=list)


# Gives sample rolls with their odds, one at a time. Those of the table that is named come first.
sample_rolls = Hook[Callable[[Ruleset, str], Iterable[Preview]]]("service")

# Plays fights for at most so many seconds, and says how they went.
sample_fights = Hook[Callable[[Ruleset, float], Iterable[Preview]]]("service")
