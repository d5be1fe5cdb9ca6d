"""Searches that agree, the log's filter, errors in forms, and things that must not stay hidden."""

import csv
import html
import io
import re

import pytest

from hudserver.features.awards.service import awards
from hudserver.services.sheets import characters
from tests.table import Table
from tests.visitor import Visitor
from tests.web import pages
from tests.web.pages import C, applicant, hidden, words

gail = pages.gail
DAY = 86_400


@pytest.fixture
def admin(table):
    return Visitor(table, operator=True)


def award(table, player):
    return table.run(lambda game: awards.award(game, [game.sheet_of(player.key)], 5, "x")).receipt


def link(response, pattern):
    return html.unescape(re.search(f'(?:href|action)="([^"]*)"[^>]*>{pattern}', response.text)[1])


def marked(response):
    return set(re.findall(r'name="(\w+)"[^>]*aria-invalid', response.text))


def alert(response):
    return html.unescape(re.search('role="alert">(.*?)</p>', response.text)[1])


def test_the_csv_has_the_pages_filter_and_says_what_was_undone(table):
    ann, gm = table.player("Ann", "Mojo Jones"), table.gm()
    award(table, ann)
    table.wait(DAY)
    undone, standing = award(table, ann), award(table, ann)
    undo, gail = gm.ok(f"undo {undone}").receipt, Visitor(table, gm)
    shown = gail.get(f"{C}/events", kind="award", since="2027-01-16", character="jones")
    file = csv.DictReader(io.StringIO(gail.get(link(shown, "Download CSV")).data.decode("utf-8-sig")))
    assert [(row["receipt"], row["undone_by"]) for row in file] == [(standing, ""), (undone, undo)]
    assert file.fieldnames[-3:] == ["reason", "text", "undone_by"]


@pytest.mark.parametrize("typed", ["jones", " MOJO  jones", "nabel", "Annabel.Lee"])
def test_every_search_finds_a_retired_character_by_part_of_a_name(table, admin, typed):
    ann, bo = table.player("Annabel Lee", "Mojo Jones"), table.player("Bo", "Rook")
    hers, his = award(table, ann), award(table, bo)
    ann.ok("character retire Mojo Jones")
    roster, log = admin.get(f"{C}/roster", q=typed).text, admin.get(f"{C}/events", character=typed).text
    assert "Manage Mojo Jones" in roster and "Rook" not in roster
    assert hers in log and his not in log
    erasure = admin.get(f"{C}/avatars", who=typed)
    if typed != "Annabel.Lee":
        assert "Annabel Lee, who plays Mojo Jones" in words(erasure)
        erasure = admin.get(f"{C}/avatars{link(erasure, '<bdi>Annabel')}")
    assert f"{ann.key}/erase" in erasure.text


def test_the_log_asks_which_of_several_and_shows_names_for_ids(table, gail):
    ann, bo = table.player("Ann", "Mojo Jones"), table.player("Joanna", "Rook Jones")
    hers, his = award(table, ann), award(table, bo)
    asked = gail.get(f"{C}/events", character="jones", kind="award")
    chosen = gail.get(f"{C}/events{link(asked, '<bdi>Rook Jones')}")
    assert his in chosen.text and hers not in chosen.text
    assert 'value="Rook Jones"' in chosen.text and 'value="award" selected' in chosen.text
    assert hers in gail.get(f"{C}/events", character="ann").text
    roll = bo.ok("roll d6").receipt
    for typed in (bo.key, "oann"):
        shown = gail.get(f"{C}/events", actor=typed).text
        assert roll in shown and 'value="Joanna"' in shown


def test_kind_offers_only_what_the_log_holds(table, gail):
    ann = table.player("Ann")
    before = set(re.findall('<option value="(.+?)"', gail.get(f"{C}/events").text))
    award(table, ann), ann.ok("roll d6")
    assert set(re.findall('<option value="(.+?)"', gail.get(f"{C}/events").text)) - before == {
        "award",
        "roll",
    }


def test_an_undo_comes_back_to_the_filter(table, gail):
    award(table, table.player("Ann", "Mojo"))
    event = gail.get(link(gail.get(f"{C}/events?character=mojo&kind=award"), "Undo…"))
    assert link(event, "Cancel") == f"{C}/events?character=mojo&kind=award"
    back = gail.post(html.unescape(re.search('action="([^"]*/undo[^"]*)"', event.text)[1]))
    assert dict(back.request.args) == {"character": "mojo", "kind": "award"}
    assert "Undone by" in back.text


def test_keeping_rolls_for_less_time_says_how_many_go_and_asks(table):
    ann = table.player("Ann")
    for _ in range(3):
        ann.ok("roll d6")
    table.wait(10 * DAY)
    ann.ok("roll d6")
    admin = Visitor(table, operator=True)
    assert "are saved" in admin.post(f"{C}/settings", roll_days="30").text
    asked = admin.post(f"{C}/settings", roll_days="5", channel="7")
    assert "deletes 3 older rolls" in alert(asked)
    agreed = hidden(asked, "delete_rolls_after")
    assert "deletes 3" in alert(admin.post(f"{C}/settings", roll_days="1", delete_rolls_after=agreed))
    assert (len(table.events(kind="roll")), table.run(lambda game: game.settings.channel)) == (4, 11)
    admin.post(f"{C}/settings", roll_days="5", channel="7", delete_rolls_after=agreed)
    assert (len(table.events(kind="roll")), table.run(lambda game: game.settings.channel)) == (1, 7)


def test_every_bad_setting_is_marked_and_called_by_its_label(table, admin):
    bad = {"heartbeat_seconds": "5", "award_cap": "lots", "time_zone": "Mars", "moved_to": "there"}
    refused = admin.post(f"{C}/settings", channel="7", **bad)
    assert (refused.status_code, marked(refused)) == (422, set(bad))
    for label in (
        "Seconds between an idle HUD's checks",
        "Largest award",
        "Time zone",
        "New server's address",
    ):
        assert f"{label}: " in alert(refused)
    assert "_" not in alert(refused).replace("Los_Angeles", "")
    assert admin.post(f"{C}/settings", channel="7", award_cap="lots").status_code == 422
    assert table.run(lambda game: game.settings.channel) == 11


@pytest.mark.parametrize("name", ["Café!", "main"])
def test_a_new_communitys_errors_are_in_the_forms_words(table, admin, name):
    refused = admin.post("/", id=name, ruleset="")
    assert marked(refused) == {"id", "ruleset"}
    assert re.fullmatch("Name: .* Game: .*", alert(refused)) and " id " not in alert(refused)


def test_the_roster_shows_a_suspension_while_it_lasts(table, gail):
    ann = table.player("Ann")
    gail.post(f"{C}/characters/{ann.sheet.id}/manage/suspend", days="1", reason="griefing")
    assert "griefing" in gail.get(f"{C}/roster").text
    table.wait(DAY)
    assert "griefing" not in gail.get(f"{C}/roster").text


@pytest.mark.parametrize(
    ("game", "totals", "command"),
    [
        ("insilico", {"prestige": 5000}, "perk request Poke"),
        ("fsrpg", {}, "ability design Poke physical 1d4 str a poke"),
    ],
)
def test_the_huds_approvals_list_perks_and_designs_beside_characters(server, game, totals, command):
    table = Table(server, game)
    gm = table.gm()
    table.player("Ann", "Mojo", **totals).ok(command)
    gm.ok("menu"), gm.pick("GM…")
    assert "Mojo" in gm.pick("Approvals").labels
    applicant(table, "Bo", "Rook")
    assert {"Mojo", "Rook"} <= set(gm.ok("character review").labels)
    assert "Poke" in repr(gm.pick("Mojo"))


def test_a_player_sees_the_note_that_a_character_was_sent_back_with(table):
    ann = applicant(table, "Ann", "Mojo")
    table.gm().ok(f"character reject ={ann.sheet.id} too <b>strong")
    for path in ("", f"characters/{ann.sheet.id}"):
        assert "A GM sent this back: too <b>strong" in words(Visitor(table, ann).get(f"{C}/{path}"))
    assert "too <b>strong" in ann.ok("character list").told


def test_a_player_switches_characters_from_the_home_page(table):
    ann = table.player("Ann", "Mojo")

    def second(game):
        sheet = characters.admit(game, characters.blank(game.rules, "Rook", ann.key, None).character)
        game.record("create", "another", about=[sheet])

    table.run(second)
    visitor = Visitor(table, ann)
    (action,) = re.findall('action="([^"]*/play)"', visitor.get(f"{C}/").text)
    assert "Ann now plays Mojo" in words(visitor.post(action))
    assert ann.sheet.name == "Mojo"
    assert "now plays Mojo" in ann.sync().told


def test_the_hud_offers_approvals_only_while_something_waits_for_a_gm(server):
    table = Table(server, "fsrpg")
    gm, ann = table.gm(), table.player("Ann", "Mojo")

    def offered():
        gm.ok("menu")
        return "Approvals" in gm.pick("GM…").labels

    assert not offered()
    ann.ok("ability design Poke physical 1d4 str a poke")
    assert offered()
    gm.ok("ability approve Mojo")
    assert not offered()
    applicant(table, "Bo", "Rook")
    assert offered()
    gm.ok("character reject Rook not yet")
    assert not offered()
