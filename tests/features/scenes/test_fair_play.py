"""What one party cannot do to another alone."""

import pytest

FIRST_GOES_FIRST = "d100:80 d100:10"


@pytest.fixture
def duel(table):
    gail, bob = table.gm("Gail", "Warden", items=["pistol"]), table.player("Bob", items=["pistol"])
    gail.ok("fight bob")
    bob.ok("accept", dice=FIRST_GOES_FIRST)
    return gail, bob


@pytest.mark.parametrize("command", ["hurt bob 45", "heal bob 1", "take bob pistol unfair"])
def test_a_gm_has_no_powers_over_their_own_fight(table, duel, command):
    assert "Ask another GM" in duel[0].do(command).refused
    assert table.gm("Neutral").ok(command).receipt


def test_an_attackers_own_bonus_is_bounded(duel):
    assert "at most +30" in duel[0].do("attack +20 +11", dice="").refused


def test_typed_damage_in_a_fight_waits_for_a_click(duel):
    assert "Yes" in duel[1].do("damage 500", via="chat").labels
    assert duel[1].value("health") == 40


def test_the_answer_to_a_contest_cannot_add_a_bonus(table):
    ann, bob = table.player("Ann"), table.player("Bob")
    ann.ok("contest bob hacking")
    assert "not agreed" in bob.do("accept hacking +999", dice="").refused
    assert bob.ok("accept hacking -10").receipt


def test_the_dying_take_no_tests(table):
    assert "dying" in table.player("Ann", health=0, wounds=31).do("roll tech", dice="").refused


def test_a_lapsed_scene_does_not_hold_a_character(table):
    ann = table.player("Ann")
    ann.ok("scene start The docks")
    assert "in a scene" in ann.do("create hacker Zed").refused
    table.wait(13 * 3600)
    ann.ok("create hacker Zed")


def test_a_stranger_cannot_walk_into_a_duel(table, duel):
    assert "invitation" in table.player("Cy").do("scene join bob").refused


def test_a_challenge_lapses_when_its_sender_plays_someone_else(table):
    ann, bob = table.player("Ann"), table.player("Bob")
    ann.ok("fight bob")
    ann.ok("create hacker Zed")
    assert "someone else" in bob.do("accept", dice="").refused


@pytest.mark.parametrize("command", ["attack", "pass", "escape", "truce"])
def test_a_typed_move_waits_for_a_click(table, duel, command):
    before = table.events()
    assert "Yes" in duel[0].do(command, via="chat").labels
    assert table.events() == before


def test_a_menu_does_not_act_for_another_character(table):
    ann, bob = table.player("Ann"), table.player("Bob")
    ann.do("pay bob 100", via="chat")
    ann.ok("create hacker Zed")
    assert "another character" in ann.pick("Yes").refused
    assert bob.value("credits") == 1500
