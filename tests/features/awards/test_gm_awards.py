import pytest

from tests.menus import click
from tests.table import Table


@pytest.fixture
def cast(table):
    return [table.player(name) for name in ("Ann", "Bob", "Cy")]


@pytest.fixture
def gm(table):
    return table.gm(character="Vex")


def prestige(players):
    return [each.value("prestige") for each in players]


@pytest.mark.parametrize("names", ["bob, cy", "Bob,Cy", "bob and cy", "bob cy", '"Bob", cy,', "bob ,cy"])
def test_people_are_left_out_however_they_are_listed(cast, gm, names):
    gm.ok(f"award near EXCEPT {names} 10 the riot, again")
    assert prestige(cast) == [10, 0, 0]


def test_a_slip_in_the_names_awards_nobody(cast, gm):
    assert "called “zed”" in gm.do("award near except zed 10 riot").refused
    assert "Name those" in gm.do("award near except 10 riot").refused
    assert "everyone out" in gm.do("award near except ann bob cy 10 riot").refused
    assert "not among them" in gm.do("award near except cy 10 riot", near=cast[0].key).refused
    assert prestige(cast) == [0, 0, 0]


def test_names_are_toggled_by_menu(cast, gm):
    toggles = ["✓ Bob", "✓ Cy", "✗ Bob", "Done: 2"]
    click(gm, "GM…", "Award", "Everyone near", "Leave out…", *toggles, "20", "Event")
    assert prestige(cast) == [20, 20, 0]


def test_a_scene_award_reaches_its_members_but_not_the_gm(cast, gm):
    ann, bob, cy = cast
    assert "No scene" in gm.do("award scene 10 riot").refused
    ann.ok("scene start Docks")
    bob.ok("scene join ann")
    gm.ok("award scene 10 riot")
    cy.ok("scene start Roof")
    click(gm, "GM…", "Award", "A scene", "Roof", "20", "Event")
    gm.ok("scene join ann")
    gm.ok("award scene except bob 5 riot", near=None)
    assert prestige([*cast, gm]) == [15, 10, 20, 0]
    click(gm, "GM…", "Award", "A scene", "20")
    bob.ok("scene leave")
    assert "joined or left" in gm.pick("Event").refused


@pytest.mark.parametrize(
    "command",
    [
        "award ann 11 x",
        "fund ann 11 x",
        "award ann for blogged, drama",
        "adjust ann prestige +11 x",
        "adjust ann pool =11 x",
        "mission new Heist 11 prestige",
    ],
)
def test_the_cap_on_one_award_holds_on_every_way_in(table, cast, gm, command):
    table.set(award_cap=10)
    assert "at most 10 Prestige" in gm.do(command).refused
    gm.ok("award near 10 x")


def test_the_daily_cap_sums_everything_and_an_undo_gives_it_back(table, cast, gm):
    table.set(daily_award_cap=50)
    receipt = gm.ok("award near 10 x").receipt
    gm.ok("adjust ann prestige +5 x")
    gm.ok("adjust ann prestige -5 x")
    gm.ok("fund ann 5 x")
    assert "You have 10 of your daily 50 Prestige left, and this takes 12" in gm.do("award near 4 x").refused
    table.gm("Hal").ok("award ann 50 x")
    gm.ok(f"undo {receipt}")
    yesterday = gm.ok("award ann 40 x").receipt
    table.wait(12 * 3600)
    gm.ok("award ann 50 x")
    gm.ok(f"undo {yesterday}")
    assert "You have 0" in gm.do("award ann 1 x").refused


def test_claims_draw_on_the_allowance_of_the_missions_author(table, cast, gm):
    table.set(daily_award_cap=50)
    assert "pays more" in gm.do("mission new Big 51 prestige").refused
    gm.ok("mission new Heist 30 prestige")
    cast[0].ok("claim heist")
    assert "has 20 left" in cast[1].do("claim heist").refused
    table.wait(12 * 3600)
    cast[1].ok("claim heist")
    assert prestige(cast) == [30, 30, 0]


def test_experience_counts_in_full_even_where_a_level_uses_it_up(server):
    table = Table(server, "fsrpg", daily_award_cap=120)
    ann, gm = table.player("Ann"), table.gm()
    gm.ok("award ann 110 x")
    assert (ann.value("cl"), ann.value("xp")) == (2, 0)
    assert "You have 10" in gm.do("award ann 11 x").refused


@pytest.mark.parametrize(("change", "reached"), [("+5", 45), ("− 5", 35), ("=52", 52), ("= 7", 7)])
def test_a_derived_number_is_adjusted_by_or_to_an_amount(cast, gm, change, reached):
    assert f"from 40 to {reached}" in gm.ok(f"adjust ann Medical {change} study").told
    assert cast[0].value("medical") == reached


def test_an_unclear_unfair_or_impossible_adjustment_is_refused(cast, gm):
    assert "+5 adds" in gm.do("adjust ann prestige 5 x").refused
    assert "above 40" in gm.do("adjust ann health +1 x").refused
    assert "has 0 Prestige" in gm.do("adjust ann prestige -1 x").refused
    assert "Did you mean" in gm.do("adjust ann prestigee +1 x").refused
    assert "own character" in gm.do("adjust vex prestige +1 x").refused
    assert "GM role" in cast[0].do("adjust ann prestige +1 x").refused


def test_a_sheet_is_viewed_adjusted_and_renamed_by_menu(cast, gm):
    assert "Health 40/40" in click(gm, "GM…", "Sheets…", "View sheet", "Ann").told
    click(gm, "GM…", "Sheets…", "Adjust", "Ann", "Attributes", "Agility", "+5", "Story")
    click(gm, "GM…", "Sheets…", "Rename", "Ann")
    gm.answer("Mojo Jones")
    gm.pick("Typo")
    assert "Agility 25" in gm.ok("view mojo jones").told
    assert "renames Ann" in cast[0].sync().told


def test_a_change_of_time_zone_does_not_reset_the_daily_cap(table):
    table.set(time_zone="UTC", daily_award_cap=10)
    table.player("Zed")
    gm = table.gm("Gus")
    gm.ok("award Zed 10 good play")
    table.set(time_zone="America/Los_Angeles")
    table.wait(5 * 3600)
    assert "0 of your daily 10" in gm.do("award Zed 1 more").refused
    table.wait(7 * 3600)
    gm.ok("award Zed 10 another day")
