"""Rolling together in a roll-over game, and private and GM-only rolls."""

import pytest

from hudserver.cases.runner import failure
from hudserver.cases.spec import read_cases
from tests.shared import together
from tests.shared.together import click

ann, bob = together.ann, together.bob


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
