"""A community sees only what it has switched on."""

import pytest

from hudserver.services.hosting import communities
from tests.table import Table
from tests.visitor import Visitor
from tests.web.pages import C, applicant


def switch(table, **settings):
    table.run(lambda game: communities.change_settings(game, settings))


def has_tab(table, label):
    return f">{label}</a>" in Visitor(table, operator=True).get(f"{C}/").text


def test_the_approvals_tab_shows_while_approval_is_on_or_someone_waits(table):
    assert not has_tab(table, "Approvals")
    switch(table, approval=True)
    assert has_tab(table, "Approvals")
    applicant(table, "Ann", "Vesper")
    switch(table, approval=False)
    assert has_tab(table, "Approvals")


def test_the_secret_tab_goes_with_the_shared_secret(table):
    assert has_tab(table, "Secret")
    switch(table, shared_secret=False)
    assert not has_tab(table, "Secret")


@pytest.mark.parametrize(("ruleset", "shown"), [("insilico", True), ("duel", False)])
def test_settings_that_a_game_never_reads_are_left_out(server, ruleset, shown):
    page = Visitor(Table(server, ruleset), operator=True).get(f"{C}/settings").text
    for name in ("criticals", "pass_on_equal", "keep_starting_goods"):
        assert (f'name="{name}"' in page) is shown


def test_help_lists_pay_and_factions_once_they_are_in_use(server):
    table = Table(server, "duel")
    ann, gm, words = table.player("Ann"), table.gm(), {"earnings", "events", "faction", "promote"}

    def listed(player):
        return words & set(player.ok("help").told.split(", "))

    assert (listed(ann), listed(gm)) == (set(), {"faction"})
    switch(table, pay=True)
    gm.ok("faction create Guild")
    assert listed(ann) == words


def test_a_newcomer_is_offered_nothing_to_advance(server):
    table = Table(server, "d20")
    assert "Advance…" not in table.avatar("Ann").ok("menu").labels
    assert "Advance…" in table.player("Bo").ok("menu").labels
