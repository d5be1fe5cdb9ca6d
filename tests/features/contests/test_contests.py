"""Contests and roll-offs."""

from tests.shared import together
from tests.shared.together import click

ann, bob = together.ann, together.bob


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
