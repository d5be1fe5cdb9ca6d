from hudserver.services.sheets import characters
from tests.shared import together
from tests.shared.together import click

ann, bob = together.ann, together.bob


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
