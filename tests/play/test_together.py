"""Teamwork, contests, fixed difficulties, and called, private and GM-only rolls."""

import pytest

from hudserver.cases.runner import failure
from hudserver.cases.spec import read_cases
from hudserver.services.sheets import characters
from hudserver.store.transaction import Transaction
from tests.table import Table


@pytest.fixture
def ann(table):
    return table.player("Ann", "Mojo", hacking=60)


@pytest.fixture
def bob(table):
    return table.player("Bob", "Guard")


def click(player, *labels, dice=""):
    """Only the last click may roll."""
    for label in labels[:-1]:
        assert not player.pick(label, dice="").refused
    return player.pick(labels[-1], dice=dice)


def test_teamwork_by_menus_rolls_once(table, ann, bob):
    ann.do("menu")
    first = click(ann, "Together…", "Ask for help", "Hacking", "Difficult", "Everyone near")
    assert "Mojo asks Guard for help with Hacking, difficult -20" in bob.sync().prompt
    click(bob, "Accept")
    assert "target 50" in ann.sync().prompt
    assert "49 against 50, success" in click(ann, "Roll now", dice="d100:49").said
    ann.ok("team tech with Guard")
    assert "over" in ann.do(f"pick {first.token} Roll now", dice="").refused
    assert len(table.events(kind="roll")) == 1


def test_help_for_one_test_does_not_carry_to_the_next(ann, bob):
    ann.ok("team tech")
    bob.ok("accept")
    ann.ok("team hacking")
    assert "calls off" in bob.sync().told
    assert "against 60" in ann.do("team roll", dice="d100:1").said
    assert not ann.sync().refused


def test_an_avatar_cannot_help_itself_or_help_twice(table, ann, bob):
    for player, name in ((ann, "Alt"), (bob, "Twin")):
        table.run(lambda game, p=player, n=name: characters.create_by_staff(game, p.key, n, {}))
    assert "yourself" in ann.do("team tech with Mojo").refused
    ann.ok("team tech with Guard and Twin")
    bob.ok("accept")
    assert "already helping" in ann.do("team ask Twin").refused
    assert "1 helper +10" in ann.do("team roll").said


def test_help_lapses_with_time_or_the_helpers_defeat(table, ann, bob):
    ann.ok("team hacking")
    bob.ok("accept")
    bob.ok("damage 40")
    assert "target 60" in ann.do("team status").prompt
    table.wait(600)
    assert ann.do("team roll", dice="").refused


def test_a_contest_by_menus_rolls_nothing_until_the_last_click(table, ann, bob):
    ann.do("menu")
    click(ann, "Together…", "Contest", "Guard", "Hacking", "Normal")
    bob.sync()
    said = click(bob, "Accept", "Perception", "Medium", dice="d100:36 d100:12").said
    assert (
        "36 against 60, success. Guard rolls Perception, medium +20: 12 against 40, success. Mojo wins #"
        in said
    )
    [event] = table.events(kind="contest")
    assert event.dice == [(100, 36), (100, 12)]
    assert bob.do("accept perception", dice="").refused


def test_a_typed_answer_is_confirmed_before_any_die_and_a_bad_one_keeps_the_offer(ann, bob):
    ann.ok("contest Guard hacking", dice="")
    assert bob.do("accept credits", dice="").refused
    assert "You roll Tech" in bob.do("accept tech", dice="", via="chat").prompt
    assert "Guard wins" in click(bob, "Yes", dice="d100:90 d100:12").said


def test_nobody_contests_themselves(ann):
    assert "another player" in ann.do("contest Mojo tech").refused
    assert "another player" in ann.do("rolloff Ann").refused


def test_a_roll_off_by_menus_reaches_a_challenger_who_has_walked_away(table):
    cy, di = table.avatar("Cy"), table.avatar("Di")
    assert "always ties" in cy.do("rolloff Di d1").refused
    cy.do("menu")
    click(cy, "Together…", "Roll-off", "Di")
    assert "9 to 8. Cy wins" in di.do("accept", dice="d100:9 d100:8", near=None).said
    assert "Cy wins" in cy.sync().told


def test_a_roll_over_game_has_contests_targets_calls_and_odds():
    game = {
        "name": "Twenty",
        "tests": {"check": {"dice": "1d20", "compare": "at_least", "target": 10}},
        "groups": {"stats": {"test": "check"}},
        "values": {"might": {"group": "stats"}},
    }
    steps = [
        {"do": "contest Bo might"},
        {"by": "Bo", "do": "accept might", "dice": "d20:2 d20:3", "says": "3 + 1 = 4. Al wins"},
        {"do": "contest Bo might"},
        {"by": "Bo", "do": "accept might", "dice": "d20:12 d20:14", "says": "Deadlock"},
        {"by": "GM", "do": "difficulty set iron gate vs 18"},
        {"do": "odds might iron gate", "says": "success 30%"},
        {"by": "GM", "do": "call Al might iron gate"},
        {"do": "accept", "dice": "d20:15", "event": {"target": 18, "success": True, "called": True}},
    ]
    people = {"Al": {"might": 3}, "Bo": {"might": 1}}
    [case] = read_cases({"case": [{"name": "x", "characters": people, "steps": steps}]})
    assert failure(case, game) is None


def test_the_inspired_fix_a_difficulty_by_menus_and_players_pick_it(table, ann):
    assert "inspired role" in ann.do("difficulty set door -5").refused
    ivy = table.gm("Ivy", role="inspired")
    ivy.do("menu")
    click(ivy, "GM…", "Table…", "Set difficulty")
    ivy.answer("The Vault Door")
    assert ivy.pick("Difficult").labels[0] == "Any skill"
    assert click(ivy, "Hacking").receipt
    assert "“The Vault Door”: difficult, for Hacking" in ann.do("difficulties").told
    assert "The Vault Door" not in ann.do("test tech").labels
    ann.do("test hacking")
    assert "at “The Vault Door”, difficult -20" in click(ann, "The Vault Door", dice="d100:1").said
    ann.do("test hacking")
    ivy.do("difficulty remove")
    click(ivy, "The Vault Door")
    assert "removed" in click(ann, "The Vault Door").refused


def test_a_fixed_difficulty_is_taken_as_typed_and_never_guessed_or_overridden(table, ann):
    gm = table.gm()
    gm.do("difficulty set the vault door -25", via="chat")
    click(gm, "Yes")
    gm.ok('difficulty set "complex lock" -15')
    targets = {"VAULT door": 35, '"the vault door" +5': 40, "complex lock": 45, "complex": 50, "for luck": 60}
    for typed, target in targets.items():
        assert f"against {target}," in ann.do(f"roll hacking {typed}", dice="d100:1").said
    assert "Did you mean “the vault door”" in ann.do("roll hacking vault dor", dice="").refused
    assert "sets the difficulty" in ann.do("roll hacking vault door normal", dice="").refused


def test_a_plain_test_does_not_read_the_fixed_difficulties(ann, monkeypatch):
    read, get = [], Transaction.get
    monkeypatch.setattr(
        Transaction, "get", lambda tx, kind, key: read.append(kind.name) or get(tx, kind, key)
    )
    ann.ok("roll tech")
    ann.ok("roll tech difficult")
    assert not {"difficulties", "team", "offer_ids"} & set(read)
    ann.ok("roll tech the door")
    assert "difficulties" in read


@pytest.mark.parametrize(("command", "sent_to_gms"), [("private", False), ("gmroll", True)])
@pytest.mark.parametrize("what", ["hacking difficult", "d100"])
def test_a_hidden_roll_is_not_said_and_only_staff_can_look_it_up(table, ann, bob, command, sent_to_gms, what):
    gm = table.gm()
    answer = ann.do(f"{command} {what}", dice="d100:37")
    assert ": 37" in answer.told
    assert not answer.said
    assert (answer.receipt in gm.sync().told) == sent_to_gms
    assert not bob.sync().told
    assert bob.do(f"verify {answer.receipt}").refused
    assert ": 37" in gm.do(f"verify {answer.receipt}").told


def test_hidden_rolls_stay_hidden_through_every_menu(table, ann):
    ann.do("menu")
    click(ann, "More…", "Private roll", "Dice", "Other…")
    assert ann.answer("3d4").told
    ann.do("menu")
    assert click(ann, "More…", "Roll to GMs", "Test", "Hacking", "Normal", dice="d100:5").told
    assert [event.visibility for event in table.events(kind="roll")] == ["staff", "private"]


def test_a_called_roll_takes_one_click_once_and_a_refusal_reaches_the_gm(table, ann, bob):
    gm = table.gm()
    assert "GM role" in ann.do("call Guard tech").refused
    gm.do("menu")
    click(gm, "GM…", "Call roll", "Everyone near", "Hacking", "Difficult")
    assert ann.do("accept +50", dice="").refused
    prompt = ann.sync()
    assert "12 against 40" in click(ann, "Accept", dice="d100:12").said
    assert ann.do(f"pick {prompt.token} Accept", dice="").refused
    assert [event.facts for event in table.events(kind="roll")] == [{"called": True}]
    bob.ok("decline")
    assert "Guard declines: Gail calls on Guard to roll Hacking" in gm.sync().told


def test_an_idle_player_does_not_block_calls_and_a_gm_cannot_call_on_themselves(table, ann, bob):
    gm = table.gm("Gail", "Boss")
    for _ in range(7):
        gm.ok("call near 2d6")
        assert "[1, 2] = 3" in ann.do("accept", dice="d6:1 d6:2").said
    assert "your own" in gm.do("call Boss tech").refused


@pytest.mark.parametrize("typed", ["2d6 8", "2d6 vs 8", "2D6 >= 8", "2d6 8+", "2d6 at least 8"])
def test_the_odds_of_dice_need_no_character(table, typed):
    assert "5 in 12" in table.avatar("Cy").do(f"odds {typed}", dice="").told


def test_the_odds_of_a_test_are_private_and_roll_nothing(ann):
    answer = ann.do("odds hacking difficult", dice="")
    assert "success 39%, critical success 3%, critical failure 7%" in answer.told
    assert not answer.said
    ann.do("menu")
    assert click(ann, "More…", "Odds", "Test", "Hacking", "Difficult").told == answer.told


def test_a_called_roll_names_a_target_that_is_not_the_usual_one(server):
    table = Table(server, "fsrpg")
    ann, gm = table.player("Ann"), table.gm()
    gm.ok("call ann str vs 18")
    assert "against 18" in ann.sync().prompt
