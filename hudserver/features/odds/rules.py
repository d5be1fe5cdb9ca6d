"""Exact chances, counted over every way that the dice can fall."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from hudserver.dice.notation import Notation
from hudserver.rules.checks import Attempt

_LARGEST_DENOMINATOR_SHOWN = 10**9


@dataclass(frozen=True, slots=True)
class Odds:
    """`success` includes the critical ones."""

    success: Fraction
    critical_success: Fraction
    critical_failure: Fraction


def of_test(attempt: Attempt) -> Odds:
    ways: Counter[tuple[bool, bool]] = Counter()
    for die, count in attempt.test.dice.outcomes().items():
        result = attempt.judge(die)
        ways[result.success, result.critical] += count
    every = ways.total()
    return Odds(
        Fraction(ways[True, False] + ways[True, True], every),
        Fraction(ways[True, True], every),
        Fraction(ways[False, True], every),
    )


def of_reaching(dice: Notation, least: int) -> Fraction:
    ways = dice.outcomes()
    return Fraction(sum(count for total, count in ways.items() if total >= least), sum(ways.values()))


def as_text(chance: Fraction) -> str:
    """“39%” or “about 41.67% (5 in 12)”. Only the impossible is 0%, and only the certain 100%."""
    hundredths = chance * 10_000
    if hundredths.denominator == 1:
        return f"{float(chance * 100):g}%"
    rounded = round(hundredths)
    text = {0: "under 0.01%", 10_000: "over 99.99%"}.get(rounded, f"about {rounded / 100:g}%")
    if chance.denominator > _LARGEST_DENOMINATOR_SHOWN:
        return text
    return f"{text} ({chance.numerator:,} in {chance.denominator:,})"
