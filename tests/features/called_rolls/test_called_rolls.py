from tests.shared import together
from tests.shared.together import click
from tests.table import Table

ann, bob = together.ann, together.bob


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


def test_a_called_roll_names_a_target_that_is_not_the_usual_one(server):
    table = Table(server, "fsrpg")
    ann, gm = table.player("Ann"), table.gm()
    gm.ok("call ann str vs 18")
    assert "against 18" in ann.sync().prompt
