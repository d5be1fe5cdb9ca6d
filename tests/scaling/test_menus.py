"""What a menu reads does not grow with the roster."""

from contextlib import contextmanager

import pytest

from hudserver.commands.registry import every_command
from hudserver.features.abilities.service import custom_abilities
from hudserver.rules.character import SENT_BACK, Condition
from hudserver.rules.loading import shipped_ids
from hudserver.services import documents
from hudserver.services.documents import Suspension
from hudserver.services.sheets import characters, shortlists
from hudserver.store.documents import Kind
from tests.table import Table

DESIGN = "ability design Poke physical d4 str a poke"


def enrol(table, numbers):
    """A quarter each are in play, once suspended, sent back and waiting for approval."""

    def add(game):
        for number in numbers:
            key = f"{number:08}-2222-4222-8222-222222222222"
            sheet = characters.admit(game, characters.blank(game.rules, f"Kade {number}", key).character)
            if number % 4 == 1:
                game.avatar(key).suspension = Suspension("Rude", game.now - 60, until=game.now)
            elif number % 4:
                sheet.character.status = "pending"
            if number % 4 == 2:
                sheet.character.conditions[SENT_BACK] = Condition(game.now, details={"note": "Too strong"})
        game.record("create", "A crowd arrives", visibility="staff")

    table.run(add)


def documents_read_by_every_menu(player, monkeypatch):
    places = sorted({each.menu.rpartition("/")[0] for each in every_command()})
    counts, decode = dict.fromkeys(places, 0), Kind.decode

    def counting(kind, stored):
        counts[place] += 1
        return decode(kind, stored)

    # The first use of a shortlist reads the roster.
    player.do("menu GM")
    with monkeypatch.context() as patch:
        patch.setattr(Kind, "decode", counting)
        for place in places:
            player.do(f"menu {place}")
    return counts


@pytest.mark.parametrize("book", shipped_ids())
@pytest.mark.slow
def test_no_menu_reads_more_as_the_roster_grows(server, monkeypatch, book):
    table = Table(server, book)
    players = [table.player("Ann"), table.gm("Gail", "Boss", role="admin")]
    enrol(table, range(100))
    before = {each: documents_read_by_every_menu(each, monkeypatch) for each in players}
    enrol(table, range(100, 400))
    for each in players:
        assert documents_read_by_every_menu(each, monkeypatch) == before[each]


@contextmanager
def under_the_first_release(monkeypatch):
    """It stores characters in the same form, and keeps no shortlists."""
    with monkeypatch.context() as patch:
        patch.setattr(documents, "character_indexes", [])
        yield


def waiting_designs(table):
    return [each.name for each in table.run(custom_abilities.waiting)]


def has_approvals(gm):
    return "Approvals" in gm.ok("menu GM").labels


def test_designs_that_waited_before_an_upgrade_are_found_and_leave_when_answered(server, monkeypatch):
    table = Table(server, "fsrpg")
    with under_the_first_release(monkeypatch):
        for name in ("Zed", "Ann"):
            table.player(name).ok(DESIGN)
    gm = table.gm()
    assert has_approvals(gm)
    assert waiting_designs(table) == ["Ann", "Zed"]
    gm.ok("ability reject Ann too strong")
    gm.ok("ability approve Zed")
    assert not has_approvals(gm)
    assert table.run(lambda game: game.tx.count("waiting_designs")) == 0


def test_what_was_designed_or_answered_during_a_rollback_is_caught_up_with(server, monkeypatch):
    table = Table(server, "fsrpg")
    ann, bob, gm = table.player("Ann"), table.player("Bob"), table.gm()
    ann.ok(DESIGN)
    assert waiting_designs(table) == ["Ann"]
    with under_the_first_release(monkeypatch):
        gm.ok("ability approve Ann")
        bob.ok(DESIGN)
    table.wait(shortlists.RECHECK_SECONDS)
    assert waiting_designs(table) == waiting_designs(table) == ["Bob"]


def test_a_character_that_waited_before_an_upgrade_brings_up_the_approvals_button(table, monkeypatch):
    with under_the_first_release(monkeypatch):
        enrol(table, [2, 3])
    gm = table.gm()
    assert has_approvals(gm)
    gm.ok('character reject "Kade 3" too strong')
    assert not has_approvals(gm)
