"""Missions, factions and achievements."""

import pytest

from hudserver.rules.inventory import count_of
from hudserver.services.access import roles
from tests.menus import click


@pytest.fixture
def ann(table):
    return table.player("Ann", "Mojo", prestige=300, agis_reputation=20)


@pytest.fixture
def gm(table):
    return table.gm("Gail", "Warden")


@pytest.fixture
def officer(table, gm):
    bob = table.player("Bob", "Vera")
    bob.ok("faction join AGIS")
    click(gm, "GM…", "Sheets…", "Factions", "Vera", "Make officer")
    return bob


def test_a_mission_is_set_claimed_and_closed_by_menus(table, ann, gm):
    inspired, late = table.gm("Ivy", role="inspired"), table.player("Cy")
    click(gm, "GM…", "Rewards…", "New mission")
    gm.answer('The "lost" courier 2')
    for label in ("Prestige", "50", "Add reward", "Medkit", "5", "Briefing"):
        gm.pick(label)
    gm.answer("Ask at the docks")
    assert "pays 50 Prestige and 5 Medkit. “Ask at the docks”" in click(ann, "Advance…", "Missions").told
    receipt = click(ann, "Advance…", "Claim", 'The "lost" courier 2').receipt
    assert (ann.value("prestige"), count_of(ann.sheet, "medkit")) == (350, 5)
    assert receipt and not gm.sync().told and not inspired.sync().told, "they heard it said"
    assert 'Latest missions: The "lost" courier 2' in ann.do("sheet").told
    click(late, "Advance…", "Claim")
    click(gm, "GM…", "Rewards…", "End mission", 'The "lost" courier 2', "Yes")
    assert late.pick('The "lost" courier 2').refused
    assert late.value("prestige") == 0


def test_a_mission_typed_in_chat_takes_one_click(ann, gm):
    gm.do("mission new Heist credits 500", via="chat")
    assert gm.pick("Yes").receipt
    ann.do("claim heist", via="chat")
    assert ann.pick("Yes").receipt
    assert ann.value("credits") == 2000


def test_an_author_claims_only_where_the_community_allows(table, gm):
    gm.ok("mission new Heist 10 prestige")
    assert "You wrote" in gm.do("claim heist").refused
    table.set(staff_favour_self=True)
    gm.ok("claim heist")


@pytest.mark.parametrize(
    "words",
    [
        "Heist 5 prestige",
        "X done",
        "X -5 prestige",
        "X 100001 credits",
        "X 101 medkit",
        "X 5 hacking",
        "Two words 5 pool",
    ],
)
def test_a_bad_mission_is_refused(table, gm, words):
    gm.ok("mission new heist 1 salvage")
    assert gm.do(f"mission new {words}").refused
    assert len(table.events(kind="mission")) == 1


def test_old_marks_go_only_once_their_missions_are_closed(table, ann, gm):
    for number in range(9):
        gm.ok(f"mission new Job{number} 1 salvage")
        ann.ok(f"claim job{number}")
        table.wait(1)
        if number:
            gm.ok(f"mission close job{number}")
    assert "already claimed" in ann.do("claim job0").refused
    assert len(ann.sheet.character.conditions) == 6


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


def test_an_achievement_is_granted_once_and_can_be_removed(ann, gm):
    click(gm, "GM…", "Rewards…", "Achievement", "Grant", "Mojo")
    assert gm.answer("Riot survivor").said
    assert "already held" in gm.do("achievement grant near riot SURVIVOR").refused
    assert "Achievements: Riot survivor" in ann.do("sheet").told
    click(gm, "GM…", "Rewards…", "Achievement", "Remove", "Mojo", "Riot survivor")
    assert "Riot" not in ann.do("sheet").told
