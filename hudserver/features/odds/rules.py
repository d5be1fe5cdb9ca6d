"""Exact chances, counted over every way that the dice can fall."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from hudserver.dice.notation import Lookup, Notation
from hudserver.rules.checks import Attempt, TestResult
from hudserver.rules.spec import MOST_REROLLS

_LARGEST_DENOMINATOR_SHOWN = 10**9
_MOST_COUNTS_SHOWN = 8
_REMOTE = Fraction(1, 10_000)


@dataclass(frozen=True, slots=True)
class Odds:
    """`success` includes the critical ones."""

    success: Fraction
    critical_success: Fraction
    critical_failure: Fraction


def of_test(attempt: Attempt) -> Odds:
    chances: defaultdict[tuple[bool, bool], Fraction] = defaultdict(Fraction)
    for result, chance in of_each_result(attempt):
        chances[result.success, result.critical] += chance
    return Odds(chances[True, False] + chances[True, True], chances[True, True], chances[False, True])


def of_each_band(attempt: Attempt) -> dict[str, Fraction]:
    """From worst to best. Empty for a test that has none."""
    chances = {name: Fraction(0) for name, _ in attempt.test.named_bands()}
    for result, chance in of_each_result(attempt) if chances else ():
        chances[result.band or ""] += chance
    return chances


def of_each_throw(attempt: Attempt) -> list[tuple[TestResult, Fraction]]:
    """After advantage, and before any tie is rolled again."""
    ways = attempt.dice.outcomes()
    every, passed, found = sum(ways.values()), 0, []
    # What the dice's own notation adds to their faces, as in 1d20+2.
    sample = attempt.dice.roll(_LowFaces())
    added = sample.total - (sample.natural or 0)
    for die in sorted(ways, reverse=attempt.leaning < 0):
        chance = Fraction(ways[die], every)
        if attempt.leaning:
            chance = Fraction((passed + ways[die]) ** 2 - passed**2, every**2)
        passed += ways[die]
        found.append((attempt.judge(die, die - added), chance))
    return found


def of_each_result(attempt: Attempt) -> list[tuple[TestResult, Fraction]]:
    """After advantage, and after any tie has been rolled again."""
    found = of_each_throw(attempt)
    tie = sum(chance for result, chance in found if result.tie) if attempt.ties == "reroll" else 0
    tries = sum(tie**count for count in range(MOST_REROLLS + 1))
    return [
        (result, chance * (tie**MOST_REROLLS if tie and result.tie else tries)) for result, chance in found
    ]


class _LowFaces:
    def roll(self, sides: int) -> int:
        return 1


def of_reaching(dice: Notation, least: int, lookup: Lookup | None = None) -> Fraction:
    return _share(dice.outcomes(lookup), lambda total: total >= least)


def of_success(dice: Notation, lookup: Lookup | None = None) -> Fraction:
    """For dice that end in a comparison."""
    return _share(dice.outcomes(lookup), lambda total: dice.meets_goal(total, lookup))


def of_each_count(dice: Notation, lookup: Lookup | None = None) -> dict[int, Fraction]:
    """The chance of at least so many successes, for the first few counts that are neither sure nor remote."""
    ways = dice.outcomes(lookup)
    every = left = sum(ways.values())
    chances = {}
    for total, count in ways.items():
        if total > 0:
            chances[total] = Fraction(left, every)
        left -= count
    telling = [total for total, chance in chances.items() if _REMOTE <= chance <= 1 - _REMOTE]
    shown = telling[:: -(-len(telling) // _MOST_COUNTS_SHOWN)] if telling else list(chances)[:1]
    return {total: chances[total] for total in shown} or {1: Fraction(0)}


def ladder_text(chances: dict[int, Fraction]) -> str:
    first, *others = chances
    steps = [f"{first} or more successes: {as_text(chances[first])}"]
    return "; ".join(steps + [f"{count} or more: {as_text(chances[count])}" for count in others])


def _share(ways: dict[int, int], counts: Callable[[int], bool | None]) -> Fraction:
    return Fraction(sum(count for total, count in ways.items() if counts(total)), sum(ways.values()))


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
