"""Only the HUDs that have news are told to sync."""

import pytest

from tests.shared import crowds


def nudged(answer):
    return {key for keys in answer.all("nudge") for key in keys}


def whose_turn(players):
    """Fighters who tie for initiative share a turn."""
    return [each for each in players if "Pass" in each.ok("turn").labels]


@pytest.fixture
def fighters(server):
    """Eight, with as many bystanders as a HUD can list."""
    _, players = crowds.gathered(server, "main", 101)
    crowds.start_fight(players[:8])
    return players[:8]


def test_a_new_round_among_bystanders_nudges_only_those_whose_turn_has_come(fighters):
    for _ in range(16):
        acting, *sharing = whose_turn(fighters)
        answer = acting.ok("pass")
        assert nudged(answer) == {each.key for each in whose_turn(fighters) if each not in (acting, *sharing)}
    assert fighters[0].table.events(kind="fight")[0].facts["round"] == 3


def test_a_fighter_who_did_not_hear_a_line_is_nudged_and_told_it(fighters):
    first, far, *rest = fighters
    answer = first.ok("truce", near=",".join(each.key for each in rest))
    assert nudged(answer) == {far.key}
    assert "offers a truce" in far.sync().told


def test_those_who_heard_a_line_are_still_nudged_if_it_changed_their_sheets(fighters):
    gm, near = fighters[0].table.gm(), ",".join(each.key for each in fighters)
    assert nudged(gm.ok("award near 1 bravery", near=near)) == {each.key for each in fighters}


@pytest.mark.parametrize(("winners", "shouted"), [(5, False), (60, False), (98, True)])
def test_a_nudge_is_shouted_only_where_nearly_all_of_a_full_room_have_news(table, winners, shouted):
    keys = {table.player(f"P{number}").key for number in range(winners)}
    for number in range(100 - winners):
        table.avatar(f"V{number}")
    assert nudged(table.gm().ok("award near 1 bravery")) == ({"near"} if shouted else keys)
