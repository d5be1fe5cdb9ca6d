"""Whether the faces that a die has shown are spread as chance would spread them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

# Pearson's test is an approximation, which needs about this many rolls in all and in each bar.
LEAST_ROLLS = 30
LEAST_PER_BAR = 5
BAND_SHARE = 0.95
UNEVEN_BELOW = 0.05
SUSPECT_BELOW = 0.001

Verdict = Literal["too_few", "even", "uneven", "suspect"]


@dataclass(frozen=True)
class Spread:
    """`counts` has a bar for each run of `faces_per_bar` faces.

    `chance` is how often a fair die is at least this uneven, or None where the rolls are too few to test.
    """

    sides: int
    counts: list[int]
    band: tuple[int, int]
    chi_square: float
    chance: float | None

    @property
    def rolls(self) -> int:
        return sum(self.counts)

    @property
    def expected(self) -> float:
        return self.rolls / len(self.counts)

    @property
    def faces_per_bar(self) -> int:
        return self.sides // len(self.counts)

    def verdict(self, dice_tested: int = 1) -> Verdict:
        """Each further kind of die is another chance of a false alarm, so the bar for one is raised."""
        if self.chance is None:
            return "too_few"
        if self.chance * dice_tested < SUSPECT_BELOW:
            return "suspect"
        return "uneven" if self.chance < UNEVEN_BELOW else "even"


def spread_of(sides: int, faces: Mapping[int, int]) -> Spread:
    """Neighbouring faces share a bar until there are rolls enough for each to have its own."""
    rolls = sum(faces.values())
    splits = [bars for bars in range(2, sides + 1) if sides % bars == 0]
    testable = [bars for bars in splits if rolls >= max(LEAST_ROLLS, bars * LEAST_PER_BAR)]
    bars = max(testable or [each for each in splits if each <= 20] or [sides])
    counts = [0] * bars
    for face, count in faces.items():
        counts[(face - 1) * bars // sides] += count
    statistic = chi_square(counts)
    chance = chi_square_tail(statistic, bars - 1) if testable else None
    return Spread(sides, counts, binomial_band(rolls, 1 / bars), statistic, chance)


def chi_square(counts: Sequence[int]) -> float:
    expected = sum(counts) / len(counts)
    return sum((count - expected) ** 2 for count in counts) / expected


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic at least this large. Whole degrees of freedom make it a finite sum."""
    if statistic <= 0:
        return 1.0
    half, odd = statistic / 2, freedom % 2
    powers = (k + odd / 2 for k in range(freedom // 2))
    terms = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, terms + (math.erfc(math.sqrt(half)) if odd else 0))


def binomial_band(rolls: int, chance: float) -> tuple[int, int]:
    """The counts that leave out at most half of 1 - BAND_SHARE at either end."""
    tail, mean = (1 - BAND_SHARE) / 2, rolls * chance
    # What lies further out than this is too small to move the answer.
    start = max(0, int(mean - 8 * math.sqrt(mean)))
    low, total = start, 0.0
    for count in range(start, rolls):
        ways = math.lgamma(rolls + 1) - math.lgamma(count + 1) - math.lgamma(rolls - count + 1)
        total += math.exp(ways + count * math.log(chance) + (rolls - count) * math.log1p(-chance))
        if total <= tail:
            low = count + 1
        elif total >= 1 - tail:
            return low, count
    return low, rolls
