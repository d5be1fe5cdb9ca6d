"""Experience past a level: the GM hears of a loss first, and a community can carry it over."""

import pytest

from tests.shared import fsrpg
from tests.table import Table
from tests.visitor import Visitor

WARNING = "Ann will gain a level and lose the 150 XP left over"


table = fsrpg.table


def test_the_menu_warns_before_the_reason_is_chosen_and_the_result_says_what_was_lost(table):
    ann, gm = table.player("Ann"), table.gm()
    assert "left over" not in gm.ok("award Ann 100").prompt
    assert WARNING in gm.ok("award Ann 250").prompt
    assert "reaches CL 2. The 150 XP left over is lost" in gm.pick("Event").said
    gm.ok("award Ann 250 far away", near=None)
    assert "150 XP left over is lost" in ann.sync().told


def test_a_typed_award_warns_in_its_one_confirmation(table):
    ann, gm = table.player("Ann"), table.gm()
    assert WARNING in gm.ok("award Ann 250 story", via="chat").prompt
    assert ann.value("cl") == 1
    assert gm.pick("Yes").receipt
    assert (ann.value("cl"), ann.value("xp")) == (2, 0)


def test_a_group_award_names_only_those_who_lose_something(table):
    for name, xp in (("Ann", 90), ("Bo", 0), ("Cy", 70)):
        table.player(name, xp=xp)
    assert (
        "Ann and Cy will gain a level and lose up to 40 XP left over" in table.gm().ok("award near 50").prompt
    )


def test_the_setting_carries_the_surplus_over_and_an_undo_takes_it_all_back(table):
    ann, gm = table.player("Ann", xp=10), table.gm()
    table.set(keep_surplus=True)
    assert "left over" not in gm.ok("award Ann 250").prompt
    awarded = gm.pick("Event")
    assert (ann.value("cl"), ann.value("xp")) == (3, 60)
    gm.ok(f"undo {awarded.receipt}")
    assert (ann.value("cl"), ann.value("xp")) == (1, 10)
    table.set(keep_surplus=None)
    assert "lose the 160 XP" in gm.ok("award Ann 250").prompt


@pytest.mark.parametrize(("game", "shown"), [("fsrpg", True), ("insilico", False)])
def test_only_a_game_with_levels_shows_the_setting(server, game, shown):
    table = Table(server, game)
    page = Visitor(table, table.gm(role="admin")).get("/c/main/settings")
    assert ("Carry experience over" in page.text) == shown
