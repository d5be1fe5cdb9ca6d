"""The exact arithmetic that formulas and dice share."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

Exact = int | Fraction


def _divide(top: Exact, bottom: Exact) -> Exact:
    whole, rest = divmod(top, bottom)
    return Fraction(top, bottom) if rest else whole


def _round(number: Exact) -> int:
    """Halves go away from zero, as in a spreadsheet. Python's own rounding would turn 2.5 into 2."""
    return (2 * number + 1) // 2 if number >= 0 else -((1 - 2 * number) // 2)


def clamp(number: Exact, lowest: Exact, highest: Exact) -> Exact:
    return max(lowest, min(number, highest))


OPERATORS: dict[str, Callable[[Any, Any], Exact]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "//": operator.floordiv,
    "%": operator.mod,
}
# Each with how many numbers it takes; None is two or more.
FUNCTIONS: dict[str, tuple[Callable[..., Exact], int | None]] = {
    "min": (min, None),
    "max": (max, None),
    "floor": (math.floor, 1),
    "ceil": (math.ceil, 1),
    "round": (_round, 1),
    "abs": (abs, 1),
    "clamp": (clamp, 3),
}


def call_fault(name: str, given: int) -> str | None:
    """What is wrong with calling `name` on that many numbers, as the end of a sentence."""
    if name not in FUNCTIONS:
        return f"uses {name[:40]}(), which is not one of {', '.join(FUNCTIONS)}"
    wanted = FUNCTIONS[name][1]
    if given < 2 if wanted is None else given != wanted:
        takes = {None: "2 or more numbers", 1: "1 number"}.get(wanted, f"{wanted} numbers")
        return f"must give {name}() {takes}"
    return None
