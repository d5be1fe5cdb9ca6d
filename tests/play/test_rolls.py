import re

import pytest

from hudserver.app import SystemDice


@pytest.fixture
def ann(table):
    return table.player("Ann", "Mojo", hacking=60, ranged_weapons=50)


def test_one_line_shows_who_what_die_target_outcome_and_receipt(ann):
    said = ann.do("roll hacking difficult the vault", dice="d100:51").said
    assert re.fullmatch(
        r"Mojo rolls Hacking, difficult -20 \(“the vault”\): 51 against 40, failure #\w{8}", said
    )


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        ("  ROLL   Hacking  DIFFICULT ", 40),
        ("/11 roll hacking", 60),
        ("roll hacking + 10", 70),
        ("roll hacking -20%", 40),
        ("roll hacking −20", 40),
        ("roll hacking, difficult", 40),
        ("roll hacking +5 complex -1", 54),
        ("roll Ranged Weapons complex", 40),
        ("roll ranged-weapons", 50),
        ('roll "ranged weapons" +1', 51),
        ('roll hacking "difficult door"', 60),
    ],
)
def test_a_test_is_taken_as_people_type_it(ann, typed, target):
    assert f"1 against {target}, success" in ann.do(typed, dice="d100:1").said


@pytest.mark.parametrize("typed", ["roll", "rolldice", "RollDice", "roll dice", "roll d100", "roll 1d100"])
def test_a_plain_d100_needs_no_character(table, typed):
    assert table.avatar("Bob").do(typed, dice="d100:7").said.startswith("Bob rolls 1d100: 7 #")


def test_any_dice_show_their_working_and_keep_the_comment(ann):
    said = ann.do("roll 2d10+5 please work", dice="d10:3 d10:7").said
    assert said.startswith("Mojo rolls 2d10+5 (“please work”): [3, 7] + 5 = 15 #")


def test_the_old_chat_syntax_rolls(ann):
    assert "1d10: 4" in ann.do("//roll-dice1-sides10", dice="d10:4").said


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("roll hackng", "Did you mean Hacking"),
        ("roll hacking dificult", "Did you mean difficult"),
        ("roll hacking 20", "sign"),
        ("roll hacking -10!", "whole number"),
        ("roll hacking -10.5", "whole number"),
        ("roll hacking hard", "one difficulty"),
        ("roll hacking really difficult", "one difficulty"),
        ("roll hacking difficult challenging", "one difficulty"),
        ("roll hacking +99999", "at most 1,000"),
        ("roll prestige", "not something that is rolled"),
        ("roll 9999999d999999999", "100"),
        ("roll 2d0", "side"),
        ("roll 1d", "side"),
        ("roll 1d6 " + "x" * 301, "at most 300"),
        ("rool", "Did you mean roll"),
        ("hacking", "roll hacking"),
        ("roll " + "x" * 2000, "at most 1,024"),
    ],
)
def test_a_bad_roll_is_refused_before_any_die(table, ann, typed, reason):
    assert reason in ann.do(typed, dice="").refused
    assert not table.events(kind="roll")


def test_real_dice_cover_1_to_100_and_nothing_else():
    dice = SystemDice()
    assert {dice.roll(100) for _ in range(20_000)} == set(range(1, 101))


def test_verify_shows_the_record_and_how_often_that_avatar_rolled(table, ann):
    ann.do("roll")
    table.wait(301)
    receipt = ann.do("roll hacking", dice="d100:12").receipt
    table.wait(300)
    ann.do("roll")
    ann.do("damage 1")
    for typed in (receipt, f"#{receipt.lower()}"):
        answer = table.avatar("Bob").do(f"verify {typed}")
        assert "2027-01-15 20:05:01 UTC" in answer.told
        assert "12 against 60, success" in answer.told
        assert "Ann, who made 2 public rolls" in answer.told
        assert f"/c/main/r/{receipt}" in answer.told
        assert not answer.said


def test_verify_refuses_a_made_up_receipt_and_a_hidden_event(table, ann):
    bob = table.avatar("Bob")
    assert bob.do("verify ABCDEFGH").refused == bob.do(f"verify {table.events()[0].receipt}").refused != ""


def test_history_lists_recent_results_with_their_receipts(ann):
    receipts = [ann.do(command).receipt for command in ("roll", "damage 2")]
    assert re.findall(r"#(\w+)", ann.do("history").told)[-2:] == receipts
