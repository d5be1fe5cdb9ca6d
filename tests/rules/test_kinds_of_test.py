"""Each kind of test, with criticals, ties and advantage, wherever a test can be rolled."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from hudserver.commands.ruleset_check import inspect_file
from hudserver.dice.source import ScriptedDice
from hudserver.features.odds import rules as odds
from hudserver.rules.checks import prepare
from hudserver.rules.loading import build
from hudserver.rules.sheet import default_sheet
from hudserver.rules.toml_file import read_toml
from hudserver.services.house_rules import revisions

TOTAL = 'kind = "total", dice = "1d20", target = 12'
OPPOSED = 'kind = "opposed", dice = "1d20"'
UNDER = 'kind = "under", dice = "1d20", score = "value * 5"'
COUNTED = 'kind = "pool", dice = "d10>=8"'
BANDS = 'kind = "bands", dice = "2d6", bands = { strong = 10, miss = 2, partial = 7 }'


def source(keys):
    return f"""name = "Kinds"
tests.t = {{ {keys} }}
groups = {{ stats = {{ default = 2, test = "t" }}, marks = {{ min = -1 }} }}
values = {{ might = {{ group = "stats" }}, edge = {{ group = "marks" }} }}
"""


def player(table, keys, **values):
    table.run(lambda game: revisions.apply(game, source(keys), change_game=True))
    return table.player("Ann", **values)


@pytest.mark.parametrize(
    ("keys", "terms", "dice", "said"),
    [
        (TOTAL, "", "d20:10", "10 + 2 = 12 against 12, success"),
        (TOTAL + ', ties = "defender"', "", "d20:10", "12 against 12, failure"),
        (TOTAL + ', ties = "stalemate"', "", "d20:10", "12 against 12, a tie"),
        (TOTAL + ', ties = "reroll"', "", "d20:10 d20:9", "12, a tie, then 9 + 2 = 11 against 12, failure"),
        (TOTAL + ', ties = "reroll"', "", "d20:10 " * 11, "then 10 + 2 = 12 against 12, a tie"),
        (TOTAL + ", critical = 19", "vs 40", "d20:19", "against 40, critical success"),
        (TOTAL + ", critical = 19, criticals_decide = false", "vs 40", "d20:19", "against 40, failure"),
        (TOTAL + ", fumble = 1", "+30", "d20:1", "critical failure"),
        (TOTAL, "ADV", "d20:3 d20:15", "Might, advantage: 15 (dropped 3) + 2 = 17"),
        (TOTAL, "+1 with disadvantage", "d20:3 d20:15", "3 (dropped 15) + 3 = 6"),
        (TOTAL, "adv dis", "d20:3", "3 + 2 = 5"),
        (UNDER, "adv", "d20:15 d20:3", "3 (dropped 15) against 10, success"),
        (UNDER + ", critical = 2, fumble = 20", "-9", "d20:2", "2 against 1, critical success"),
        (OPPOSED, "", "d20:9", "Might: 9 + 2 = 11 #"),
        (OPPOSED, "vs 12", "d20:9", "11 against 12, failure"),
        ('kind = "opposed", dice = "(value)d6"', "", "d6:2 d6:3", "[2, 3] = 5 #"),
        (COUNTED, "+1", "d10:8 d10:7 d10:10", "= 2 against 1, success"),
        (COUNTED, "-5", "", "0 against 1, failure"),
        (COUNTED + ", least = 1", "-5", "d10:9", "success"),
        (COUNTED + ", most = 1", "", "d10:1", "failure"),
        ('kind = "pool", dice = "d10!>=10>=8"', "-1", "d10:10 d10:8", "= 2 against 1"),
        ('kind = "pool", dice = "d10>=8f1"', "", "d10:10 d10:1", "= 0 against 1"),
        ('kind = "pool", dice = "d6", keep = 1, bands = { bad = 1, fair = 4 }', "", "d6:3 d6:4", "= 4, fair"),
        (BANDS, "", "d6:2 d6:3", "[2, 3] + 2 = 7, partial"),
        (BANDS, "-9", "d6:2 d6:3", "= -2, miss"),
        (BANDS + ", critical = 12", "-9", "d6:6 d6:6", "strong (critical success)"),
        ('kind = "total", dice = "4dF"', "", "d3:1 d3:1 d3:2 d3:2", "= 0 against 0, success"),
    ],
)
def test_a_roll_reads_as_its_kind_says(table, keys, terms, dice, said):
    assert said in player(table, keys).ok(f"roll might {terms}", dice).said


def test_the_event_has_the_kept_die_and_every_die(table):
    player(table, TOTAL + ", critical = 20").ok("roll might adv", "d20:3 d20:20")
    [event] = table.events(kind="roll")
    test = event.test
    assert (test.die, test.target, test.total, test.success, test.critical) == (20, 12, 22, True, True)
    assert event.dice == [(20, 3), (20, 20)]


def test_a_roll_with_nothing_to_reach_records_no_success(table):
    ann = player(table, OPPOSED)
    ann.ok("roll might", "d20:9")
    [event] = table.events(kind="roll")
    assert (event.test, event.facts["total"]) == (None, 11)
    assert "no number to reach" in ann.do("odds might").refused


def test_the_rules_can_give_advantage_and_a_claim_cancels_it(table):
    ann = player(table, TOTAL + ', advantage = "edge"', edge=1)
    assert "advantage" in ann.ok("roll might", "d20:1 d20:2").said
    ann.do("test might")
    assert "advantage" not in ann.pick("Disadvantage", "d20:1").said


def test_menus_offer_advantage_only_where_the_rules_do_and_rules_can_forbid_it(table):
    assert "Advantage" not in table.player("Bob").do("test hacking").labels
    assert "never rolled with" in player(table, TOTAL + ", advantage = false").do("roll might adv").refused


def test_a_called_roll_keeps_its_advantage(table):
    ann = player(table, BANDS)
    table.gm().ok("call Ann might dis")
    assert "miss" in ann.ok("accept", "d6:6 d6:6 d6:1 d6:1").said


@pytest.mark.parametrize(
    ("keys", "dice", "said"),
    [
        (OPPOSED, "d20:9 d20:9", "Deadlock"),
        (OPPOSED + ', ties = "attacker"', "d20:9 d20:9", "Ann wins"),
        (OPPOSED + ', ties = "defender"', "d20:9 d20:9", "Bob wins"),
        (OPPOSED + ', ties = "reroll"', "d20:9 d20:9 d20:5 d20:4", "Tied and rolled again: 11"),
        (OPPOSED + ', ties = "reroll"', "d20:9 " * 22, "Deadlock"),
        (UNDER + ', ties = "attacker"', "d20:15 d20:15", "Deadlock"),
        (COUNTED, "d10:1 d10:8 d10:8 d10:8", "Bob wins"),
    ],
)
def test_a_contest_follows_the_rule_for_ties(table, keys, dice, said):
    ann, bob = player(table, keys), table.player("Bob")
    ann.ok("contest Bob might")
    assert "not agreed" in bob.do("accept might adv").refused
    assert said in bob.ok("accept might", dice).said


@pytest.mark.parametrize("advantage", [-1, 0, 1])
@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ('kind = "total", dice = "1d4 + 1", target = 6, critical = 4, fumble = 1', 1),
        ('kind = "under", dice = "1d4", score = 3, critical = 1', 1),
        ('kind = "pool", dice = "d4>=3", target = 2, fumble = 0', 2),
        ('kind = "bands", dice = "2d4", bands = { a = 0, b = 6, c = 9 }', 2),
    ],
)
def test_odds_match_every_way_that_the_dice_can_fall(keys, count, advantage):
    attempt = prepare(default_sheet(build(read_toml(source(keys)))), "might", advantage=advantage)
    falls = list(product(range(1, 5), repeat=count * (2 if advantage else 1)))
    results = [attempt.roll(ScriptedDice(" ".join(f"d4:{face}" for face in fall))) for fall in falls]
    expected, counted = Counter(), Counter()
    for result in results:
        expected[result.success, result.critical, result.band] += Fraction(1, len(falls))
    for result, chance in odds.of_each_result(attempt):
        counted[result.success, result.critical, result.band] += chance
    assert counted == expected


def test_odds_allow_for_rerolled_ties():
    keys = 'kind = "total", dice = "1d3", target = 4, ties = "reroll"'
    attempt = prepare(default_sheet(build(read_toml(source(keys)))), "might")
    assert odds.of_test(attempt).success == (1 - Fraction(1, 3**11)) / 2


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('kind = "fancy", dice = "1d6"', "tests.t.kind: This must be bands, opposed, pool, total or under."),
        ('kind = "pool", dice = "5d10"', "tests.t.dice: Give one die"),
        ('kind = "bands", dice = "2d6"', "tests.t.bands: Name each band"),
        ('kind = "bands", dice = "2d6", bands = { a = 1, b = 1 }', "tests.t.bands: Give two or more"),
        (TOTAL + ", size = 3", "tests.t.size: There is no such key"),
        (TOTAL + ', ties = "coin"', "tests.t.ties: This must be"),
        ('kind = "opposed", dice = "1d20 + wits"', "“wits”, which is not a value"),
    ],
)
def test_a_mistake_in_a_test_is_named(keys, expected):
    [found] = inspect_file(source(keys)).found.mistakes
    assert expected in str(found)
