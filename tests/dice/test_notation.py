from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hudserver.dice.notation import MAX_WORKING_BYTES, Notation, leading_dice
from hudserver.dice.source import ScriptedDice
from hudserver.errors import Refusal


class HighestDice:
    def roll(self, sides):
        return sides


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("12", "12"),
        ("0", "0"),
        ("-3", "-3"),
        ("d20", "1d20"),
        ("d%", "1d100"),
        (" 2D10 + 5 ", "2d10+5"),
        ("1d4−1", "1d4-1"),
        ("1d4 + -1", "1d4-1"),
        ("1d4 - -1", "1d4+1"),
        ("2d6+1d4", "2d6+1d4"),
        ("3+1d6-1-1d4", "1d6-1d4+2"),
        ("２Ｄ１０　＋５", "2d10+5"),
        ("//roll-dice1-sides10", "1d10"),
        ("//Roll-Dice2-Sides6+1", "2d6+1"),
        ("100d1000000+1000000", "100d1000000+1000000"),
    ],
)
def test_dice_are_read_however_they_are_typed(text, canonical):
    assert str(Notation.parse(text)) == canonical
    assert {Notation.parse(text)} == {Notation.parse(canonical)}


BAD_DICE = [
    ("9999999d999999999", "too many dice"),
    ("60d6+41d6", "too many dice"),
    ("1d1000001", "at most 1,000,000 sides"),
    ("2d0", "at least 1 side"),
    ("0d6", "at least 1 die"),
    ("1d", "how many sides"),
    ("1d please", "how many sides"),
    ("1d1e1", "cannot be read"),
    ("4d6kh3", "cannot be read"),
    ("1d20 - 1d", "how many sides"),
    ("1.5d6", "whole numbers"),
    ("1d1,000", "whole numbers"),
    ("1d6 * 2", r"only use \+ and -"),
    ("1d6+", "after each"),
    ("1d20 + strength", "after each"),
    ("1d6+1000001", "at most 1,000,000"),
    ("1d6+600000+600000", "at most 1,000,000"),
    ("+".join(["d4"] * 11), "too many parts"),
    ("//roll-dice1-sides", "cannot be read"),
]


@pytest.mark.parametrize("read", [Notation.parse, leading_dice])
@pytest.mark.parametrize(("text", "cause"), BAD_DICE)
def test_bad_dice_are_refused_with_the_cause(read, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "cause"), [("", "No dice"), ("1d6 for luck", "cannot be read"), ("1" * 201, "too long")]
)
def test_a_notation_is_dice_and_nothing_else(text, cause):
    with pytest.raises(Refusal, match=cause):
        Notation.parse(text)


@pytest.mark.parametrize(
    ("line", "dice", "comment"),
    [
        ("2d10 + 5 for luck", "2d10+5", "for luck"),
        ("1d20 please work", "1d20", "please work"),
        ("1d20 - wish me luck", "1d20", "wish me luck"),
        ("1d20 -- 3 orcs", "1d20", "3 orcs"),
        ("1d20 - 2nd try", "1d20", "2nd try"),
        ("1d20 - 2 in the dark", "1d20-2", "in the dark"),
        ("1d20+5 dodge", "1d20+5", "dodge"),
        ("1d20, Dodge!", "1d20", "Dodge!"),
        ("1d20 :)", "1d20", ":)"),
        ("2 d 6", "2d6", ""),
        ("5 + d6", "1d6+5", ""),
        ("１ｄ２０ Zoë “Ash” 影！", "1d20", "Zoë “Ash” 影！"),
        ("//roll-dice1-sides10 go", "1d10", "go"),
        ("d6 " + "long " * 200, "1d6", "long " * 199 + "long"),
    ],
)
def test_the_words_after_the_dice_are_kept_as_typed(line, dice, comment):
    assert leading_dice(line) == (Notation.parse(dice), comment)


@pytest.mark.parametrize(
    "line", ["", "d", "dodge", "dexterity -10", "20 questions", "2 daggers", "12", "-10"]
)
def test_a_line_that_does_not_start_like_dice_is_left_alone(line):
    assert leading_dice(line) is None


@pytest.mark.parametrize(
    ("text", "script", "faces", "total", "working"),
    [
        ("2d10+5", "d10:3 d10:7", (3, 7), 15, "[3, 7] + 5"),
        ("1d6-1d4-1", "d6:1 d4:4", (1, 4), -4, "[1] - [4] - 1"),
        ("-1d4", "d4:2", (2,), -2, "-[2]"),
        ("12", "", (), 12, "12"),
    ],
)
def test_a_roll_records_every_die(text, script, faces, total, working):
    roll = Notation.parse(text).roll(ScriptedDice(script))
    assert (roll.faces, roll.total, roll.working) == (faces, total, working)


@pytest.mark.parametrize("text", ["100d6", "100d1000000-1000000", "+".join(["10d1000000"] * 10)])
def test_the_working_of_many_dice_fits_in_chat(text):
    roll = Notation.parse(text).roll(HighestDice())
    assert len(roll.faces) == 100
    assert roll.total == roll.notation.maximum
    assert len(roll.working.encode()) <= MAX_WORKING_BYTES


def test_a_shortened_working_still_adds_up():
    assert Notation.parse("100d10+1").roll(HighestDice()).working.endswith("10 ... 100 dice = 1000] + 1")


def test_outcomes_match_counting_every_throw():
    notation = Notation.parse("2d6-1d4+1d3+2")
    throws = product(range(1, 7), range(1, 7), range(1, 5), range(1, 4))
    assert notation.outcomes() == Counter(a + b - c + d + 2 for a, b, c, d in throws)
    assert (notation.minimum, notation.maximum) == (1, 16)
    assert Notation.parse("7").outcomes() == {7: 1}


def test_outcomes_are_exact_up_to_the_limit_and_refused_past_it():
    assert sum(Notation.parse("100d100").outcomes().values()) == 100**100
    with pytest.raises(Refusal, match="too many possible totals"):
        Notation.parse("100d1000000").outcomes()


PIECES = [*"dD%+-−., x２²٣\n", "0", "1", "20", "999999", "9" * 300, "//roll-dice", "-sides", "luck", "2d6"]


@pytest.mark.slow
@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join) | st.text())
def test_any_text_gives_dice_that_read_back_or_a_short_refusal(text):
    for read in (Notation.parse, lambda line: (leading_dice(line) or [None])[0]):
        try:
            notation = read(text)
        except Refusal as refusal:
            assert len(str(refusal)) < 150
        else:
            if notation is None:
                assert read is not Notation.parse
            else:
                assert Notation.parse(str(notation)) == notation
