from collections import Counter
from fractions import Fraction

import pytest

from hudserver.dice.notation import Notation
from hudserver.features.contests.rules import contests
from hudserver.features.odds import rules as odds
from hudserver.rules.checks import prepare
from hudserver.rules.loading import build, shipped_data
from hudserver.rules.toml_file import merged
from hudserver.services.sheets.characters import blank


def attempt(target, criticals):
    sheet = blank(build(merged(shipped_data("insilico"), {"settings": {"criticals": criticals}})), "Mojo")
    sheet.character.values["hacking"] = target
    return prepare(sheet, "hacking")


# 60 against 40 passes on 59 and 39 faces. Each sum is: lone successes, both critical with the higher die,
# a lone critical, and both ordinary with the higher die. Deadlocks are 41 * 61 double failures and 39 ties.
@pytest.mark.parametrize(
    ("criticals", "first", "second"),
    [
        ("none", 59 * 61 + 1521, 39 * 41 + 741),
        ("bands", 59 * 61 + 10 + 5 * 34 + 1241, 39 * 41 + 10 + 5 * 54 + 561),
        ("doubles", 59 * 61 + 9 + 5 * 36 + 1278, 39 * 41 + 3 + 3 * 54 + 630),
        ("both", 59 * 61 + 44 + 10 * 31 + 1023, 39 * 41 + 28 + 8 * 49 + 465),
    ],
)
def test_all_10_000_pairs_of_a_contest_give_the_worked_odds(criticals, first, second):
    sides = [attempt(target, criticals) for target in (60, 40)]
    ours, theirs = ([side.judge(die) for die in range(1, 101)] for side in sides)
    for pairs in ([(a, b) for a in ours for b in theirs], [(b, a) for a in ours for b in theirs]):
        winners = (contests.winner(*pair) for pair in pairs)
        assert Counter(won and won.attempt.target for won in winners) == {60: first, 40: second, None: 2540}


@pytest.mark.parametrize(
    ("criticals", "target", "percents"),
    [
        ("none", 40, (39, 0, 0)),
        ("doubles", 40, (39, 3, 7)),
        ("bands", 40, (39, 5, 6)),
        ("both", 40, (39, 8, 11)),
        ("doubles", 120, (99, 9, 1)),
        ("bands", 1, (5, 5, 6)),
    ],
)
def test_a_tests_odds_follow_the_critical_rule(criticals, target, percents):
    assert odds.of_test(attempt(target, criticals)) == odds.Odds(*(Fraction(n, 100) for n in percents))


@pytest.mark.parametrize(
    ("dice", "least", "text"),
    [
        ("2d6", 8, "about 41.67% (5 in 12)"),
        ("d20+3", 15, "45%"),
        ("d6", 7, "0%"),
        ("d6", 1, "100%"),
        ("6d6", 36, "under 0.01% (1 in 46,656)"),
        ("30d6", 31, "over 99.99%"),
    ],
)
def test_a_chance_is_never_rounded_to_impossible_or_certain(dice, least, text):
    assert odds.as_text(odds.of_reaching(Notation.parse(dice), least)) == text
