"""Ways to draw more pay than was meant."""

import pytest

from hudserver.features.factions import service as factions
from tests.features.pay.wearers import play, send, stipend
from tests.shared.pay import start_paying


def stroll(table, minutes, active, alt):
    """The alt is only ever moved. Gives what it was told."""
    told = ""
    for step in range(minutes // 2):
        table.wait(120)
        active.ok("roll")
        send(active)
        told += send(alt, at=(100, 100 + 5 * (step % 2), 20)).told
    return told


def test_moving_alone_earns_and_is_company_only_for_a_while(table):
    start_paying(table, minutes=15, weekly_cap=1000, moving_minutes=40)
    ann, alt = table.player("Ann", prestige=0), table.player("Alt", prestige=0)
    assert "Use the HUD" in stroll(table, 100, ann, alt)
    earned = ann.value("prestige"), alt.value("prestige")
    assert max(earned) <= 40
    table.wait(7 * 86400)
    stroll(table, 40, ann, alt)
    assert (ann.value("prestige"), alt.value("prestige")) == earned
    alt.ok("roll")
    stroll(table, 40, ann, alt)
    assert alt.value("prestige") >= earned[1] + 20


def test_stipends_have_a_weekly_cap(table):
    start_paying(table, amount=0, stipend_weekly_cap=250)
    ann, told = table.player("Ann", credits=0), ""
    stipend(table, "Dole", 100, value="credits", every="day")
    for total in (100, 200, 250, 350):
        told += play(table, 2, [ann])[ann]
        assert ann.value("credits") == total
        if total == 250:
            assert "cap on stipends has been reached" in ann.ok("earnings").told
        table.wait(86400)
    assert told.count("cap on stipends") == 1


@pytest.fixture
def gm(table):
    start_paying(table, amount=0)
    gm = table.gm("Gail", "Gia", credits=0)
    for name in ("Guild", "Union"):
        gm.ok(f"faction create {name}")
        gm.ok(f"faction ranks {name} Low, Mid, Top")
        gm.ok(f"faction open {name}")
    return gm


def test_going_from_faction_to_faction_does_not_collect_each_ones_stipend(table, gm):
    stipend(table, "Dues", 100, value="credits", faction="Guild")
    stipend(table, "Scrap", 5, value="salvage", faction="Union")
    ann = table.player("Ann", credits=0)
    ann.ok("faction join Guild")
    play(table, 2, [ann])
    ann.ok("create hacker Second")
    ann.ok("faction join Union")
    play(table, 2, [ann])
    assert ann.value("salvage") == 0
    table.wait(7 * 86400)
    play(table, 2, [ann])
    assert ann.value("salvage") == 5


@pytest.mark.parametrize("ranks", ["Top, Mid, Low", "New, Low, Mid, Top", "Low, Top"])
def test_a_gm_cannot_move_their_own_character_up_by_changing_the_ranks(table, gm, ranks):
    gm.ok("faction join Guild")
    if ranks == "Low, Top":
        table.gm("Hal").ok("faction rank Gia Mid")
        ranks = "Top, Mid, Low"
    assert "your own character" in gm.do(f"faction ranks Guild {ranks}").refused
    gm.ok("faction ranks Guild Low, Mid, Top, Chief")


def test_only_an_admin_changes_who_qualifies_for_a_factions_stipend(table, gm):
    stipend(table, "Chiefs", 900, value="credits", faction="Guild", rank="Top")
    assert "admin" in gm.do("faction ranks Guild Top, Mid, Low").refused
    gm.ok("faction ranks Guild Low, Mid, Top, Chief")
    gm.ok("faction ranks Union Top, Mid, Low")
    gm.ok("faction close Guild")
    assert "admin" in gm.do("faction open Guild").refused
    table.gm("Ada", role="admin").ok("faction ranks Guild Mid, Low, Top")
    gm.do("faction disband Guild")
    assert table.run(lambda game: factions.find(game, "guild")) is None
    assert "admin" in gm.do("faction create Guild").refused
