import pytest

from hudserver.commands.ruleset_check import inspect_file
from hudserver.features.fairness.service import spreads
from hudserver.services.house_rules import revisions


@pytest.fixture
def ann(table):
    return table.player("Ann", agility=40, strength=12, hacking=60, ranged_weapons=55)


@pytest.mark.parametrize(
    ("typed", "dice", "total"),
    [
        ("2d6!", "d6:6 d6:2 d6:3", 11),
        ("4d6dh1", "d6:6 d6:2 d6:3 d6:1", 6),
        ("1d20+5 DIS", "d20:18 d20:4", 9),
        ("3d10>=5", "d10:5 d10:4 d10:10", 2),
        ("1d100<=70", "d100:70", 1),
        ("1d100 <= Ranged Weapons", "d100:56", 0),
        ("2d6+3>=8", "d6:1 d6:2", 6),
        ("1d6[blunt] + 1d8[fire]", "d6:2 d8:7", 9),
        ("4dF", "d3:1 d3:1 d3:2 d3:3", -1),
        ("1d20+agility", "d20:2", 42),
        ("1d20 - agility", "d20:2", -38),
        ("1d20 + ranged weapons at the door", "d20:2", 57),
        ("(strength/5)d6", "d6:2 d6:5", 7),
        ("3#1d20", "d20:1 d20:2 d20:3", 6),
    ],
)
def test_a_roll_is_one_event_with_every_die_and_its_total(table, ann, typed, dice, total):
    receipt = ann.ok(f"roll {typed}", dice=dice).receipt
    [event] = table.events(kind="roll")
    assert (event.receipt, event.facts["total"]) == (receipt, total)
    assert " ".join(f"d{sides}:{face}" for sides, face in event.dice) == dice


def test_repeats_are_each_judged_and_recorded(table, ann):
    said = ann.ok("roll 2x 1d20+5>=15 arrows", dice="d20:10 d20:9").said
    assert "2x 1d20+5>=15 (“arrows”): [10] + 5 = 15, success | [9] + 5 = 14, failure" in said
    repeats = [{"total": 15, "success": True}, {"total": 14, "success": False}]
    assert table.events(kind="roll")[0].facts == {"total": 29, "repeats": repeats}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("roll 3d6 2d8", "Join dice with +"),
        ("roll 2d20+5 d1", "2d20+5d1 or 2d20dl1+5"),
        ("roll 100", "1d100"),
        ("roll adv 1d20", "Start with the dice"),
        ("roll agility+1d20", "modifier is a whole number"),
        ("roll 1d20+agilty", "Did you mean agility"),
        ("roll 1d20 - agility check", "1d20-agility"),
        ("roll 1d20(agility)", "cannot be read"),
        ("roll 1d20 - agilty", "Did you mean 1d20-agility"),
        ("roll 1d20 - agilty/5", "looks like arithmetic"),
        ("roll 3d6<=strength", "compare the total"),
        ("roll (agility*9)d6", "too many dice"),
        ("roll 1d6/(strength-12)", "divide by zero"),
        ("roll hacking the door -20", "looks like a modifier"),
        ("roll hacking 2d6", "looks like dice"),
        ("roll hacking (20)", "Give the modifier a sign"),
        ("roll hacking +1 000", "one number"),
        ("private hacking the door (+5)", "looks like a modifier"),
        ("team hacking the door +5", "looks like a modifier"),
        ("contest Bob hacking the door +5", "looks like a modifier"),
        ("rolloff Bob +5", "looks like a modifier"),
        ("rolloff Bob 1d20+agility", "same dice for both"),
        ("rolloff Bob 3x 1d20", "one total"),
        ("button dice 1d20+agilty", "Did you mean agility"),
        ("button dice 3d6 2d8", "Join dice with +"),
    ],
)
def test_what_cannot_be_carried_out_is_refused_before_any_die(table, ann, typed, cause):
    table.player("Bob")
    assert cause in ann.do(typed, dice="").refused


@pytest.mark.parametrize(
    "terms",
    [
        " (-20)",
        " [ -20 ]",
        " －２０",
        " -２０ %",
        "-20",
        "(-20)",
        " -10-10",
        " (-30) (+10) the door",
        " （－２０）",
    ],
)
def test_a_modifier_applies_however_it_is_written(ann, terms):
    assert "against 40" in ann.ok(f"roll hacking{terms}", dice="d100:5").said


def test_a_difficulty_in_brackets_applies(table, ann):
    for terms in ("difficult", "(Difficult)"):
        ann.ok(f"roll hacking {terms}", dice="d100:5")
    assert len({event.text for event in table.events(kind="roll")}) == 1


def test_only_dice_with_names_need_a_character(table):
    guest = table.avatar("Guest")
    assert guest.ok("roll 4d6kh3").receipt
    assert "no character" in guest.do("roll 1d20+agility", dice="").refused


def test_a_called_roll_uses_the_values_of_whoever_was_called(table, ann):
    gm = table.gm(character="Boss", agility=10)
    assert "too many dice" in gm.do("call Ann (agility*3)d6").refused
    gm.ok("call Ann 1d20+agility>=50 adv the ledge")
    ann.sync()
    said = ann.pick(ann.menu.labels[0], dice="d20:3 d20:12").said
    assert "(“the ledge”): [12; dropped 3] + 40 agility = 52, success" in said


def test_a_button_keeps_the_whole_notation(ann):
    assert "sends “roll 4d6kh3 - agility”" in ann.ok("button dice 4d6kh3 - agility").told


def test_dropped_rerolled_and_fudge_dice_are_tallied_as_they_fell(table, ann):
    ann.ok("roll 2d6ro1kh1", dice="d6:1 d6:2 d6:6")
    receipt = ann.ok("roll 4dF", dice="d3:1 d3:1 d3:2 d3:3").receipt
    assert {each.sides: each.counts for each in table.run(spreads)} == {3: [2, 1, 1], 6: [1, 1, 0, 0, 0, 1]}
    for page in ("fairness", f"r/{receipt}"):
        assert "Fudge die is recorded as a d3" in table.client.get(f"/c/main/{page}").text


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("2d6 8", "2d6 reaches 8 or more: about 41.67% (5 in 12)."),
        ("2d6>=8", "2d6 reaches 8 or more: about 41.67% (5 in 12)."),
        ("2d6+3 >= 11", "2d6+3 reaches 11 or more: about 41.67% (5 in 12)."),
        ("(2d6)<8", "(2d6)<8 succeeds: about 58.33% (7 in 12)."),
        ("1d20 adv 11", "1d20 adv reaches 11 or more: 75%."),
        ("1d100<=agility", "succeeds: 40%."),
        ("2d10>5", "gives 1 or more successes: 75%; 2 or more: 25%."),
        ("2d10>5 2", "reaches 2 or more successes: 25%."),
        ("2d6>=4", "2 or more: 25%. Added up instead, 2d6 reaches 4 or more: about 91.67% (11 in 12)."),
        ("1d6! 7", "about 16.67% (1 in 6)."),
        ("4dF vs -3", "about 98.77% (80 in 81)."),
        ("6x 4d6kh3 18", "Each roll of 4d6kh3 reaches 18 or more: about 1.62% (7 in 432)."),
    ],
)
def test_odds_take_the_whole_notation(ann, typed, answer):
    assert ann.ok(f"odds {typed}", dice="").told.endswith(answer)


def test_a_rulesets_dice_use_the_characters_values(table):
    rules = "extends = 'insilico'\n[mechanics.wounds.recovery]\ndice = '(Strength/5)d6kh1 + 1'"
    table.run(lambda game: revisions.apply(game, rules))
    ann = table.player("Ann", strength=12, health=10)
    ann.ok("recover", dice="d6:2 d6:5")
    assert ann.value("health") == 16


def test_a_weapons_dice_use_the_attackers_values(table):
    rules = "extends = 'insilico'\nitems.pistol.weapon.damage = '2d6!kh1 + strength/4'"
    table.run(lambda game: revisions.apply(game, rules))
    ann, bob = table.player("Ann", strength=12, items=["pistol"]), table.player("Bob", strength=40)
    ann.ok("fight Bob")
    bob.sync()
    bob.ok("accept", dice="d100:80 d100:20")
    assert "Hit for 9" in ann.ok("attack Bob pistol", dice="d100:10 d100:90 d6:6 d6:1 d6:2").said


@pytest.mark.parametrize(
    ("game", "key", "dice", "problem"),
    [
        ("insilico", "items.pistol.weapon.damage", "1d6+strenth", "Did you mean strength"),
        ("insilico", "items.pistol.weapon.damage", "3x 1d6", "cannot be repeated"),
        ("insilico", "items.pistol.weapon.damage", "2d6+1>=8", "Leave out >=8"),
        ("insilico", "items.pistol.weapon.damage", "1d6/strength", "max(1, strength)"),
        ("fsrpg", "mechanics.battles.attack.dice", "1d20+agl", "same for everyone"),
        ("fsrpg", "mechanics.battles.attack.dice", "30d20!kh4", "exact odds"),
        ("fsrpg", "mechanics.battles.initiative.tie_dice", "50d6kh1", "tie too often"),
    ],
)
def test_dice_that_would_not_play_are_a_mistake_in_the_file(game, key, dice, problem):
    [mistake] = inspect_file(f"extends = '{game}'\n{key} = '{dice}'").found.mistakes
    assert mistake.key == key
    assert problem in mistake.problem
