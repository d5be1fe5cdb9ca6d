import random
from collections import Counter

import pytest

from hudserver.dice.fairness import binomial_band, chi_square_tail, spread_of


@pytest.mark.parametrize(
    ("statistic", "freedom", "chance"),
    [
        (3.841, 1, 0.05),
        (5.991, 2, 0.05),
        (11.070, 5, 0.05),
        (21.666, 9, 0.01),
        (43.820, 19, 0.001),
        (123.225, 99, 0.05),
    ],
)
def test_the_tail_matches_the_tables_of_critical_values(statistic, freedom, chance):
    assert chi_square_tail(statistic, freedom) == pytest.approx(chance, rel=0.001)


def test_the_band_is_the_middle_of_the_binomial_distribution():
    assert [binomial_band(rolls, 0.5) for rolls in (1, 10, 100, 10_000)] == [
        (0, 1),
        (2, 8),
        (40, 60),
        (4902, 5098),
    ]


def test_a_worked_example():
    spread = spread_of(6, dict(enumerate([5, 8, 9, 8, 10, 20], 1)))
    assert (spread.chi_square, spread.chance) == pytest.approx((13.4, 0.0199), abs=0.0001)
    assert spread.verdict() == "uneven"


def test_few_rolls_get_no_verdict_and_faces_share_bars_until_there_are_enough():
    assert spread_of(20, {20: 29}).verdict() == "too_few"
    assert [len(spread_of(100, {1: rolls}).counts) for rolls in (30, 100, 499, 500)] == [5, 20, 50, 100]


def test_fair_dice_are_doubted_one_time_in_twenty_and_loaded_ones_are_caught():
    source = random.Random(1)
    fair = [spread_of(20, Counter(source.choices(range(1, 21), k=200))).verdict() for _ in range(1000)]
    assert 30 <= 1000 - fair.count("even") <= 70
    assert spread_of(20, Counter(source.choices(range(1, 21), [1] * 19 + [2], k=3000))).verdict() == "suspect"
