from collections import Counter
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hudserver.dice.notation import MAX_WORKING_BYTES, Notation, Roll, Term, leading_dice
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
        ("4D6K3", "4d6kh3"),
        ("4d6 kh 3", "4d6kh3"),
        ("4d6d1", "4d6dl1"),
        ("2d20kl", "2d20kl1"),
        ("1d20 ADVANTAGE + 5", "1d20+5 adv"),
        ("1d20+5 with disadvantage", "1d20+5 dis"),
        ("d20 (adv)", "1d20 adv"),
        ("6d10 ≥ 8", "6d10>=8"),
        ("６Ｄ１０＞＝８", "6d10>=8"),
        ("6d10[Fire]>=8", "6d10>=8[Fire]"),
        ("1d100<=70%", "1d100<=70"),
        ("2d6 + 3 => 8", "2d6+3>=8"),
        ("2d6RO=1", "2d6ro1"),
        ("4df", "4dF"),
        ("(2d6 + 1) × 3", "(2d6+1)*3"),
        ("3#1d20", "3x 1d20"),
        ("6X4d6kh3", "6x 4d6kh3"),
        ("1d20 + Agility", "1d20+agility"),
        ("1d6 + def + d20_bonus", "1d6+def+d20_bonus"),
        ("(1 + margin/10)d(Weapon.Die)", "(1+margin/10)d(weapon.die)"),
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
    ("1d20 - 1d", "how many sides"),
    ("1.5d6", "whole numbers"),
    ("1d1,000", "whole numbers"),
    ("1d6+", "after each"),
    ("1d6+1000001", "at most 1,000,000"),
    ("1d6+600000+600000", "at most 1,000,000"),
    ("+".join(["d4"] * 11), "too many parts"),
    ("//roll-dice1-sides", "cannot be read"),
    ("3d6>=10", r"No single d6 can be >=10. To compare the total, write \(3d6\)>=10"),
    ("3d6<=10", r"Every single d6 is <=10. .* write \(3d6\)<=10"),
    ("4dF>=2", r"\(4dF\)>=2"),
    ("5+1d20>=15", r"write \(5\+1d20\)>=15"),
    ("2d8+2d6>=5", r"write \(2d8\+2d6\)>=5"),
    ("2*1d20>=15", "compare the total"),
    ("1d20>=1d20", "not with dice"),
    ("1d20+1>=1d20", "not with dice"),
    ("(2d6+1>=8)*2", "inside brackets"),
    ("1d1!", "never end"),
    ("3d6!>=1", "never end"),
    ("3d6!>6", "would explode"),
    ("3d6!!", "Exploding dice are written"),
    ("2d6ro7", "would be rerolled"),
    ("2d6r1", "2d6ro1"),
    ("6d10>7f11", "as a failure"),
    ("4d6kh5", "cannot keep 5 of 4"),
    ("4d6kh0", "cannot keep 0"),
    ("4d6dl4", "cannot drop 4 of 4"),
    ("4d6kh3dl1", "once"),
    ("1d20 adv dis", "cancel out"),
    ("2d20 adv", "1d20 adv, or 2d20kh1"),
    ("2d6 x 3", "multiply or repeat"),
    ("1d6/0", "divide by zero"),
    ("1d6/(1d2-1)", "divide by zero"),
    ("(2d6+1", "without its partner"),
    ("1d6[+5]", "label"),
    ("1d6[" + "a" * 31 + "]", "30 letters"),
    ("21x 1d6", "1 to 20 times"),
    ("0x 1d6", "1 to 20 times"),
    ("20x 6d6", "too many dice"),
    ("(50*3)d6", "too many dice"),
    ("1d(1000*1001)", "1,000,000 sides"),
    ("1d6*1000000*1000000", "too much"),
    ("(" * 11 + "1d6" + ")" * 11, "inside one another. The most is 10"),
    ("1d6" + "+1" * 50, "The most is 50"),
    ("1d6+sqrt(4)", "not one of min"),
    ("1d6+min(4)", "2 or more"),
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
        ("1d20 *crosses fingers*", "1d20", "*crosses fingers*"),
        ("1d20 // to hit", "1d20", "// to hit"),
        ("1d20 kick the door", "1d20", "kick the door"),
        ("1d20 disarm the trap", "1d20", "disarm the trap"),
        ("1d20 advance on room 2", "1d20", "advance on room 2"),
        ("1d20 take advantage of R2D2's T-800", "1d20", "take advantage of R2D2's T-800"),
        ("1d20 drop the gun and keep low to the ground", "1d20", "drop the gun and keep low to the ground"),
        ("1d20 (for Ann)", "1d20", "(for Ann)"),
        ('1d20 "my +1 sword, 2d6"', "1d20", '"my +1 sword, 2d6"'),
        ("4d6 kh3 strength", "4d6kh3", "strength"),
        ("1d20 adv sneaking", "1d20 adv", "sneaking"),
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


@pytest.mark.parametrize(
    "rest",
    [
        *(
            "2d8",
            "and 2d8",
            "d8",
            "for 4dF",
            "(2d6)",
            "(+5)",
            ", +5",
            "# -2",
            "attack +5",
            "attack+5",
            "attack - 5",
        ),
        *(
            "attack ＋５",
            "attack +agility",
            "plus 5",
            "bonus 2",
            "5",
            "(5)",
            "x3",
            "3x",
            "3 times",
            "hit *2",
            "hit >= 15",
        ),
        *(
            "attack adv",
            "attack with disadvantage",
            "attack dis",
            "stats kh3",
            "keep highest 3",
            "drop lowest",
            "r1",
        ),
        *(
            "advantge",
            "disadvantge",
            "adv2",
            "stats kh3ro1",
            "f=1",
            "reroll 1s",
            "exploding",
            "!!",
            "f1",
            "-agilty",
            "* agilty",
            "[+5]",
            "hit ٢d٦",
        ),
    ],
)
def test_nothing_that_looks_like_notation_is_left_as_a_comment(rest):
    with pytest.raises(Refusal):
        leading_dice(f"3d20 {rest}")
    assert leading_dice(f'3d20 "{rest}"') == (Notation.parse("3d20"), f'"{rest}"')


@pytest.mark.parametrize(
    ("line", "readings"), [("2d20+5 d1", "2d20+5d1 or 2d20dl1+5"), ("1d20+5 d6", "1d20+5d6 or 1d20+5+1d6")]
)
def test_a_loose_d_is_refused_with_both_readings(line, readings):
    with pytest.raises(Refusal) as refusal:
        leading_dice(line)
    assert readings in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "script", "result", "natural"),
    [
        ("4d6kh3", "d6:6 d6:1 d6:5 d6:3", "[6, 5, 3; dropped 1] = 14", 14),
        ("1d20+5 adv", "d20:4 d20:17", "[17; dropped 4] + 5 = 22", 17),
        ("2d6 dis", "d6:6 d6:2 d6:3", "[2, 3; dropped 6] = 5", 5),
        ("1d100<=70 adv", "d100:90 d100:30", "[30✓; dropped 90], success", 30),
        ("1d6! adv", "d6:6 d6:2 d6:5", "[6!, 2; dropped 5] = 8", 8),
        ("2d6!", "d6:6 d6:6 d6:1 d6:3", "[6!, 6!, 1, 3] = 16", 16),
        ("2d6ro1", "d6:1 d6:1 d6:4", "[1→1, 4] = 5", 5),
        ("3d10>7f1", "d10:8 d10:7 d10:1", "[8✓, 7, 1✗] = 0 successes", 16),
        ("1d100<=70", "d100:71", "71, failure", 71),
        ("2d6+3>=8", "d6:2 d6:3", "[2, 3] + 3 = 8, success", 5),
        ("3dF", "d3:1 d3:2 d3:3", "[-1, 0, +1] = 0", 0),
        ("1d6/2*2", "d6:3", "[3] / 2 * 2 = 3", 3),
        ("1d6[cut]+1d8[Fire]", "d6:2 d8:7", "[2] cut + [7] Fire = 9", 2),
        ("2x 1d20+1", "d20:3 d20:9", "[3] + 1 = 4 | [9] + 1 = 10", 3),
        ("1d20+rank", "d20:3", "[3] + 2 rank = 5", 3),
        ("weapon*2 adv", "d8:3 d8:8", "([8; dropped 3] + 2 rank) * 2 = 20", 8),
        ("(rank-5)d6", "", "[no dice] = 0", None),
        ("max(1, rank)", "", "max(1, 2 rank) = 2", None),
    ],
)
def test_the_result_shows_what_became_of_each_die(text, script, result, natural):
    dice = ScriptedDice(script)
    roll = Notation.parse(text).roll(dice, {"rank": 2, "weapon": Notation.parse("1d8+rank")}.__getitem__)
    dice.finish()
    assert (roll.result, roll.natural) == (result, natural)


@pytest.mark.parametrize(
    "text", ["100d1000000!ro>1kh50", "20x 5d1000000!>=2>5", "+".join(["10d99![abcdefghij]"] * 10)]
)
def test_explosions_stop_at_the_limit_and_the_result_fits_in_chat(text):
    roll = Notation.parse(text).roll(HighestDice())
    assert len(roll.faces) == 100 * 21 * (2 if "ro" in text else 1)
    assert len(roll.result.encode()) <= MAX_WORKING_BYTES


def test_too_many_dice_are_refused_before_rolling_if_that_can_be_known_and_else_capped():
    pool = Notation.parse("1d4+(rank)d6")
    with pytest.raises(Refusal, match="too many dice"):
        pool.roll(ScriptedDice(), lambda _: 100)
    assert len(pool.filled(lambda _: 10**9).roll(HighestDice()).faces) == 100
    assert len(Notation.parse("(1d1000)d6").roll(HighestDice()).faces) == 100


def test_dice_that_name_themselves_are_refused():
    weapon = Notation.parse("1d6+weapon")
    with pytest.raises(Refusal, match="go on naming"):
        weapon.roll(ScriptedDice(), lambda _: weapon)


def test_a_value_called_df_is_not_a_fudge_die():
    assert leading_dice("DF +5", {"DF": "defence"}.get) is None
    assert leading_dice("DF +5", {}.get) == (Notation.parse("1dF+5"), "")


def test_advantage_and_disadvantage_cancel_out():
    dice = Notation.parse("1d20+2")
    assert dice.with_advantage(1).with_advantage(1) == Notation.parse("1d20+2 adv")
    assert dice.with_advantage(1).with_advantage(-1) == dice


def test_dice_can_still_be_built_from_terms_and_given_another_constant():
    built = Notation((Term(1, 2, 6),), 1)
    assert built == Notation.parse("2d6+1")
    assert Roll(built, (3, 4), 8).working == "[3, 4] + 1"
    more = replace(Notation.parse("4d6kh3"), constant=2)
    assert (str(more), more.minimum, more.maximum) == ("4d6kh3+2", 5, 20)


@pytest.mark.parametrize(
    "text", ["100d100kh50", "100d100!", "30d20!kh15", "1d9999*1d9999", "(1d100)d(1d100)", "1d1000000>5"]
)
def test_odds_that_would_take_too_long_are_refused(text):
    with pytest.raises(Refusal, match="exact odds"):
        Notation.parse(text).outcomes()


PIECES = [*"dD%+-−., x２²٣\n", "0", "1", "20", "999999", "9" * 300, "//roll-dice", "-sides", "luck", "2d6"]
PIECES += [*"()[]!<>=*/#fF", "kh", "dl", "ro", " adv", "max(", "d10"]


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
                assert str(Notation.parse(str(notation))) == str(notation)


@pytest.mark.parametrize("half", ["10d6!", "30d6!>=5>=5f1"])
@pytest.mark.slow
def test_the_odds_of_many_exploding_dice_are_those_of_their_two_halves(half):
    count, die = half.split("d")
    ways, expected = Notation.parse(half).outcomes(), {}
    for first, first_ways in ways.items():
        for second, second_ways in ways.items():
            expected[first + second] = expected.get(first + second, 0) + first_ways * second_ways
    assert Notation.parse(f"{2 * int(count)}d{die}").outcomes() == expected
