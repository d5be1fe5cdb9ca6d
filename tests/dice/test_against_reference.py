from fractions import Fraction
from functools import partial
from random import Random
from types import SimpleNamespace

import pytest

from hudserver.dice import bounds, counting, rolling
from hudserver.dice.notation import Notation, leading_dice
from hudserver.dice.source import WatchedDice
from tests.dice import reference

lookup = reference.VALUES.__getitem__
known = {name: name for name in reference.VALUES}.get


def seeded(seed):
    return WatchedDice(SimpleNamespace(roll=partial(Random(seed).randint, 1)))


@pytest.mark.parametrize("seed", range(4))
def test_any_roll_uses_the_same_dice_and_gives_the_same_total_as_the_reference(seed):
    random = Random(seed)
    for trial in range(150):
        text, roll = reference.whole_roll(random, random.randint(0, 3), most=6, explosions=20)
        notation, ours, theirs = Notation.parse(text), seeded(trial), seeded(trial)
        made = notation.roll(ours, lookup)
        assert (made.total, ours.rolled) == (roll(theirs.roll), theirs.rolled), text
        assert len(made.faces) == len(ours.rolled), text
        least, most = notation.bounds(lookup)
        assert least <= made.total <= most, text
        assert notation.filled(lookup).roll(seeded(trial)).total == made.total, text
        assert Notation.parse(str(notation)) == notation, text
        assert leading_dice(f"{text} kick the door", known) == (notation, "kick the door"), text


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_odds_match_trying_every_throw(seed, monkeypatch):
    # With the real limit, no exploding roll could be tried in full.
    for module in (bounds, counting, rolling):
        monkeypatch.setattr(module, "MAX_EXPLOSIONS", 2)
    random, compared = Random(seed), 0
    while compared < 50:
        text, roll = reference.whole_roll(random, random.choice([0, 0, 1, 2]), most=3, explosions=2)
        if expected := reference.chances(roll, most_throws=1_000):
            compared += 1
            notation = Notation.parse(text)
            ways = notation.outcomes(lookup)
            assert {total: Fraction(n, sum(ways.values())) for total, n in ways.items()} == expected, text
            least, most = notation.bounds(lookup)
            assert least <= min(ways) <= max(ways) <= most, text


@pytest.mark.parametrize(
    "text", ["1d2!", "1d3!+1d2", "(1d3-1)d(1d3)", "(1d2)d3kh1 adv", "clamp(2d4, 3, 1d6)"]
)
def test_odds_match_the_roller_itself_up_to_the_real_limits(text):
    notation = Notation.parse(text)
    expected = reference.chances(lambda die: notation.roll(SimpleNamespace(roll=die)).total, 1_000)
    ways = notation.outcomes()
    assert {total: Fraction(n, sum(ways.values())) for total, n in ways.items()} == expected
