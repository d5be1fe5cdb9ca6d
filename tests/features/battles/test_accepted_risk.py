"""Nobody is put at more risk than they accepted."""

import pytest

from hudserver.services.house_rules import revisions
from tests.table import Table


@pytest.fixture
def table(server):
    server.rate_limit = 0
    return Table(server, "fsrpg")


@pytest.fixture
def three(table):
    return [
        table.player(name, str=9, agl=agl, con=4, wil=4) for name, agl in (("Ann", 4), ("Bob", 3), ("Xan", 2))
    ]


def go_flipside(player):
    """Gives what was said as it happened."""
    while "Flipside" not in (said := player.ok("transform").said):
        player.do("revert")
    return said


def conditions(player):
    return set(player.sheet.character.conditions)


@pytest.mark.parametrize("there_first", [False, True])
def test_a_stranger_who_goes_flipside_leaves_a_spar_alone(three, there_first):
    ann, bob, xan = three
    if there_first:
        xan.ok("scene start")
        for each in (ann, bob):
            each.ok("scene join Xan")
    ann.ok("spar Bob")
    bob.ok("accept")
    if not there_first:
        xan.ok("scene join Ann")
    assert "battle" not in go_flipside(xan)
    assert "fighting" not in conditions(xan)
    assert "Bob earns 10" in ann.ok("yield").said
    assert (ann.value("hp"), bob.value("hp")) == (17, 17)


@pytest.mark.parametrize("fighting", [False, True])
def test_a_stranger_who_goes_flipside_reaches_neither_bystanders_nor_their_battle(three, fighting):
    ann, bob, xan = three
    ann.ok("scene start")
    bob.ok("scene join Ann")
    if fighting:
        ann.ok("battle Bob revenge")
        bob.ok("accept")
    xan.ok("scene join Ann")
    assert "fight" not in go_flipside(xan)
    assert "fighting" not in conditions(xan)


def test_accepting_a_spar_in_a_scene_is_not_choosing_everyone_in_it(three):
    ann, bob, xan = three
    ann.ok("scene start")
    xan.ok("scene join Ann")
    ann.ok("spar Bob")
    bob.ok("accept")
    bob.ok("yield")
    assert "A fight begins" not in go_flipside(xan)


def test_one_who_invites_is_warned_and_can_be_attacked(three):
    ann, _, xan = three
    ann.ok("scene start")
    assert "Flipside attacks" in ann.ok("scene invite Xan").told
    xan.ok("accept")
    assert "Ann can yield, and cannot be knocked out" in go_flipside(xan)


def test_joining_one_who_is_already_flipside_takes_a_warning_first(three):
    ann, _, xan = three
    xan.ok("scene start")
    go_flipside(xan)
    assert "will attack you" in ann.ok("scene join Xan", via="chat").prompt
    assert ann.sheet.character.scene is None
    assert "A fight begins" in ann.pick("Yes").said


@pytest.fixture(params=["spar", "scene"])
def set_upon(request, three):
    """Ann is up in a battle with Xan, to which she never agreed."""
    ann, _, xan = three
    if request.param == "spar":
        assert "goes Flipside, the spar becomes a battle" in xan.ok("spar Ann").told
        ann.ok("accept")
        ann.ok("pass")
        assert "now a battle" in xan.ok("transform", dice="d120:120").said
    else:
        xan.ok("scene start")
        ann.ok("scene join Xan")
        xan.ok("transform", dice="d120:120")
    return ann


CRITICAL = "d2:1 d20:20 d20:2 d3:3"


def test_one_who_did_not_agree_to_a_battle_can_yield(set_upon):
    assert "Xan won" in set_upon.ok("yield").said
    set_upon.ok("scene leave")


def test_one_who_did_not_agree_to_a_battle_cannot_be_knocked_out(set_upon):
    set_upon.ok("damage 10")
    assert "Xan won" in set_upon.ok("pass", dice=f"{CRITICAL} d4:1").said
    assert set_upon.value("hp") == 1
    assert "unconscious" not in conditions(set_upon)


def test_attacking_is_agreeing_to_the_battle(set_upon):
    set_upon.ok("damage 10")
    set_upon.ok("attack Xan punch", dice=f"d20:2 d20:19 {CRITICAL} d4:1")
    assert "unconscious" in conditions(set_upon)


def test_an_effect_knocks_nobody_out_in_a_spar(table, three):
    ann, bob, _ = three
    rules = "extends = 'fsrpg'\n[effects.venom]\ndamage = '50'\nevery = 'turn'\npool = 'hp'"
    table.run(lambda game: revisions.apply(game, rules))
    ann.ok("spar Bob")
    bob.ok("accept")
    table.gm().ok("effect Bob venom for 3 rounds")
    assert "Ann won" in ann.ok("pass").said
    assert bob.value("hp") == 1
    assert "unconscious" not in conditions(bob)


def test_an_npc_cannot_be_put_into_a_spar(table, three):
    ann, bob, _ = three
    gm = table.gm()
    ann.ok("spar Bob")
    bob.ok("accept")
    gm.ok("npc new guard")
    gm.ok("npc join all Ann")
    assert "only for those who agreed" in gm.do("npc fight all").refused


def test_a_challenges_ban_on_fleeing_does_not_bind_an_ally(three):
    ann, bob, xan = three
    xan.ok("scene start")
    ann.ok("scene join Xan")
    ann.ok("ally Xan")
    assert "Nobody can yield" in xan.ok('battle Bob "feud" noflee').told
    bob.ok("accept")
    assert "gets away" in ann.ok("flee", dice="d100:1").said
    assert "Nobody can flee" in bob.do("flee").refused


def test_a_host_cannot_hold_an_opponent_by_making_turns_longer(table, three):
    ann, _, xan = three
    xan.ok("scene start")
    xan.ok("battle Ann feud")
    xan.ok("scene time 60")
    assert "has changed" in ann.do("accept").refused
    xan.ok("withdraw")
    xan.ok("scene time 5")
    assert "A turn can last 5 minutes" in xan.ok("battle Ann feud").told
    ann.ok("accept")
    assert "Ask a GM" in xan.do("scene time 60").refused
    xan.ok("scene time 2")
    table.gm().ok("scene time 60 Ann")


@pytest.mark.parametrize("game", ["insilico", "duel", "d20", "pool", "moves", "fudge"])
def test_a_stranger_cannot_walk_into_a_challenge_in_any_game(server, game):
    table = Table(server, game)
    ann, bob, xan = map(table.player, ("Ann", "Bob", "Xan"))
    ann.ok("scene start")
    xan.ok("scene join Ann")
    ann.ok("fight Bob")
    bob.ok("accept")
    assert xan.do("fight join Xan").refused.startswith(("This fight is by invitation", "Nobody can join"))
    assert "yields" in bob.ok("yield").said


def test_a_fighter_can_invite_a_friend_who_is_in_the_scene_already(server):
    table = Table(server, "insilico")
    ann, bob, cy, xan = map(table.player, ("Ann", "Bob", "Cy", "Xan"))
    ann.ok("scene start")
    for each in (cy, xan):
        each.ok("scene join Ann")
    assert "already in" in ann.do("scene invite Cy").refused
    ann.ok("fight Bob")
    bob.ok("accept")
    assert "already in" in xan.do("scene invite Cy").refused
    ann.ok("scene invite Cy")
    assert "can now enter" in cy.ok("accept").said
    assert "joins the fight" in cy.ok("fight join Ann").said
