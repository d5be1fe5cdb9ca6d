"""What stops two avatars from fighting each other for the reward."""

import pytest

from hudserver.services.house_rules import revisions
from tests.shared.battles import fighter, rout
from tests.table import Table


@pytest.fixture
def table(server):
    return Table(server, "fsrpg")


@pytest.fixture
def ann(table):
    return fighter(table, "Ann", 5)


@pytest.fixture
def alt(table):
    return fighter(table, "Alt")


def test_one_pairs_fights_pay_once_a_day(table, ann, alt):
    assert "Ann earns 20 XP" in rout(ann, alt).said
    assert "Ann earns nothing, as a fight between the same players has paid today" in rout(ann, alt).said
    assert ann.value("xp") == 20
    table.wait(12 * 3600)
    rout(ann, alt)
    assert ann.value("xp") == 40


def test_the_pair_is_of_avatars_whichever_characters_they_use(table, ann, alt):
    rout(ann, alt)
    alt.ok("scene leave")
    alt.ok("create brawler Second")
    ann.ok("battle Second again")
    alt.ok("accept")
    while "over" not in ann.do("flee").said + alt.do("flee").said:
        pass
    assert (ann.value("xp"), alt.value("xp")) == (20, 0)


def test_taking_turns_to_win_or_sparring_instead_pays_no_more(ann, alt):
    rout(ann, alt)
    alt.ok("battle Ann again")
    ann.ok("accept")
    ann.ok("flee", dice="d100:1")
    ann.ok("spar Alt")
    alt.ok("accept")
    assert "over" in ann.ok("yield").said
    assert (ann.value("xp"), alt.value("xp")) == (20, 0)


def test_a_fight_that_paid_nobody_does_not_use_the_day_up(ann, alt):
    ann.ok("battle Alt revenge")
    alt.ok("accept")
    ann.ok("truce")
    alt.ok("truce")
    rout(ann, alt)
    assert ann.value("xp") == 20


def test_a_new_ally_is_paid_and_renews_nobody_elses_pay(table, ann, alt):
    rout(ann, alt)
    cy = fighter(table, "Cy", 4)
    cy.ok("scene join Ann")
    cy.ok("ally Ann")
    ann.ok("battle Alt again")
    alt.ok("accept")
    ann.ok("pass")
    cy.ok("pass")
    alt.ok("flee", dice="d100:1")
    assert (ann.value("xp"), cy.value("xp")) == (20, 20)


def test_a_row_of_alts_pays_only_so_many_times_a_day(table, ann):
    table.run(lambda game: revisions.apply(game, "extends = 'fsrpg'\n[mechanics.battles]\npaid_per_day = 2"))
    said = [rout(ann, fighter(table, f"Alt{number}")).said for number in range(3)]
    assert "has been paid for 2 fights today" in said[2]
    assert ann.value("xp") == 40


def test_a_change_of_time_zone_starts_no_new_day(table, ann, alt):
    rout(ann, alt)
    table.set(time_zone="Pacific/Honolulu")
    table.wait(13 * 3600)
    rout(ann, alt)
    assert ann.value("xp") == 20


def test_a_gms_fights_are_outside_the_daily_limit(table, ann, alt):
    table.run(lambda game: revisions.apply(game, "extends = 'fsrpg'\n[mechanics.battles]\npaid_per_day = 1"))
    gm = table.gm()
    for _ in range(2):
        gm.ok("npc new guard")
        gm.ok("as guard battle Ann ambush")
        ann.ok("accept")
        gm.ok("hurt guard 500")
        gm.ok("npc remove all")
    rout(ann, alt)
    assert ann.value("xp") == 60
