import pytest

from hudserver.services.access import roles
from tests.menus import click
from tests.shared import standing

ann, gm = standing.ann, standing.gm


@pytest.fixture
def officer(table, gm):
    bob = table.player("Bob", "Vera")
    bob.ok("faction join AGIS")
    click(gm, "GM…", "Sheets…", "Factions", "Vera", "Make officer")
    return bob


def test_a_member_joins_rises_and_leaves_by_menus(ann, officer):
    click(ann, "Advance…", "Faction", "Join", "AGIS")
    assert "leave it first" in ann.do("faction join ubc").refused
    click(officer, "Advance…", "Promote", "Mojo")
    click(officer, "Advance…", "Promote", "Mojo")
    assert "Specialist in AGIS, for 200 Prestige" in ann.sync().prompt
    ann.pick("Accept")
    assert (ann.sheet.character.profile["rank"], ann.value("prestige")) == ("Specialist", 100)
    click(ann, "Advance…", "Faction", "Leave", "Yes")
    assert (ann.sheet.character.profile, ann.value("agis_reputation")) == ({}, 20)


@pytest.mark.parametrize(
    "meanwhile", ["officer dismiss bob", "faction rank ann specialist", "rep ann agis -1 x"]
)
def test_a_promotion_is_checked_again_when_it_is_accepted(ann, gm, officer, meanwhile):
    ann.ok("faction join agis")
    officer.ok("promote ann")
    officer.ok("promote ann")
    gm.ok(meanwhile)
    assert ann.do("accept").refused
    assert ann.value("prestige") == 300


def test_a_former_gms_promotion_lapses(table, ann, gm):
    ann.ok("faction join agis")
    gm.ok("promote ann")
    gm.ok("promote ann")
    table.run(lambda game: roles.revoke(game, gm.key))
    assert "have changed" in ann.do("accept").refused


def test_an_officer_acts_only_for_others_and_only_while_a_member(ann, officer):
    assert "Officer of: AGIS" in officer.do("sheet").told
    click(officer, "Advance…", "Reputation", "Mojo", "-5")
    officer.answer("rude")
    assert ann.value("agis_reputation") == 15
    assert "your own" in officer.do("promote bob").refused
    assert "GM role" in ann.do("faction leave bob").refused
    assert ann.do("reputation bob agis 5 x").refused
    officer.ok("faction leave")
    officer.ok("faction join agis")
    assert officer.do("reputation ann agis 5 x").refused


def test_a_gm_does_not_raise_their_own_character(gm):
    gm.ok("faction join arc")
    for typed in (
        "promote gail",
        "officer appoint gail",
        "faction rank gail agent",
        "rep gail arc 5 x",
        "achievement grant gail Best",
    ):
        assert "your own" in gm.do(typed).refused
