import csv
import io

import pytest

from hudserver.features.notecards.rules import reader
from hudserver.services.records import exports
from tests.cards import NEW, VETERAN
from tests.features.notecards.importing import imported
from tests.table import Table
from tests.visitor import Visitor

API = "/api/v1/communities/main"


def api(table, path, body=None, **query):
    headers = {"Authorization": f"Bearer {table.server.admin_token}"}
    method = "GET" if body is None else "POST"
    return table.client.open(API + path, method=method, json=body, headers=headers, query_string=query)


def rows_of(response):
    assert response.status_code == 200
    assert response.data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(response.data.decode("utf-8-sig"))))


def test_a_legal_card_waits_for_an_ordinary_approval_and_keeps_its_serial_if_free(table):
    gm, ann, bo = table.gm(), imported(table, NEW), imported(table, NEW, "Bo")
    assert "awaiting approval" in ann.do("buy knife").refused
    for player in (ann, bo):
        gm.ok(f"character approve ={player.sheet.id}")
    assert ann.sheet.character.profile["serial"] == "AGFH60-1234" != bo.sheet.character.profile["serial"]


def test_a_veteran_gets_in_only_by_being_accepted_as_written(table):
    gm, ann = table.gm(), imported(table, VETERAN)
    assert "disagrees with the rules" in gm.do("character approve Vesper").refused
    assert api(table, f"/characters/{ann.sheet.id}/approve", {}).status_code == 422
    assert ann.do("character accept Vesper").refused
    told = gm.ok("character review Vesper").told
    assert "Prestige is 450" in told and "Karma: 7" in told and f"/imports/{ann.sheet.id}" in told
    gm.pick("As written")
    assert "opening balances" in gm.pick("Yes").text
    sheet = ann.sheet
    totals = reader.read(sheet.rules, VETERAN).totals
    assert {key: sheet.value(key) for key in totals} == totals
    assert (sheet.character.status, sheet.character.conditions) == ("active", {})
    assert table.events(kind="approve")[0].facts["opening_balances"]["credits"] == 12_340


def test_a_gm_cannot_accept_their_own_card(table):
    gm = table.gm()
    gail = Visitor(table, gm)
    gail.post("/c/main/import", text=VETERAN, action="submit")
    version = api(table, f"/imports/{gm.sheet.id}").json["version"]
    assert gail.post(f"/c/main/imports/{gm.sheet.id}", action="accept", version=version).status_code == 403


def test_a_card_that_was_sent_back_is_replaced_and_a_stale_page_cannot_accept_it(table):
    gail, player = Visitor(table, table.gm()), imported(table, VETERAN)
    ann, character = Visitor(table, player), player.sheet.id
    page, version = f"/c/main/imports/{character}", api(table, f"/imports/{character}").json["version"]
    gail.post(page, action="reject", note="Too rich")
    assert "Karma: 7" in ann.get("/c/main/import", replaces=character).text
    ann.post("/c/main/import", text=NEW, action="submit", replaces=character)
    assert "has been replaced" in gail.post(page, action="accept", version=version).text
    assert (player.sheet.id, player.value("credits"), player.value("health")) == (character, 1500, 35)
    assert player.sheet.character.traits["background:debts"].modifiers == {}


def test_cards_and_files_are_closed_to_strangers_and_other_players(table):
    character = imported(table, VETERAN).sheet.id
    stranger, bo = Visitor(table), Visitor(table, table.avatar("Bo"))
    for visitor in (stranger, bo):
        for path in (f"imports/{character}", f"characters/{character}/notecard", "roster.csv", "events.csv"):
            assert visitor.get(f"/c/main/{path}").status_code == 403
        for action in ("accept", "reject"):
            assert visitor.post(f"/c/main/imports/{character}", action=action, note="x").status_code == 403
        assert (
            visitor.post("/c/main/import", text=NEW, action="submit", replaces=character).status_code == 403
        )
    assert stranger.post("/c/main/import", text=NEW, action="read").status_code == 403


@pytest.mark.parametrize("game", ["insilico", "fsrpg", "cyno"])
def test_staff_move_a_character_to_another_avatar_by_its_card(server, game):
    table = Table(server, game)
    ann, bo = table.player("Ann"), table.avatar("Bo")
    text = api(table, f"/characters/{ann.sheet.id}/notecard").text
    assert api(table, "/imports/preview", {"text": text + "Name: Bo\n"}).json["sheet"]["name"] == "Ann"
    made = api(table, "/imports", {"avatar": bo.key, "text": text})
    assert (made.status_code, made.json["sheet"]["status"], made.json["unplaced"]) == (201, "pending", [])
    assert made.json["disagreements"][0] in table.gm().ok(f"character review ={bo.sheet.id}").told
    assert api(table, f"/imports/{bo.sheet.id}/accept", {}).json["values"] == ann.sheet.values()


def test_the_events_file_has_a_row_for_each_change_and_no_formula(table, monkeypatch):
    monkeypatch.setattr(exports, "_BATCH", 2)
    ann, gail = table.player("Ann", "=1+1"), Visitor(table, table.gm())

    def fine(game):
        game.sheet_of(ann.key).add("credits", -40)
        game.record("fine", "@SUM(A1)", reason="-2+3")

    table.run(fine)
    for _ in range(3):
        ann.ok("roll tech", dice="d100:7")
    rows = rows_of(api(table, "/events.csv"))
    assert {row["receipt"] for row in rows} == {event.receipt for event in table.events()}
    assert sum(int(row["delta"]) for row in rows if row["field"] == "credits") == ann.value("credits")
    fined = api(table, "/events.csv", kind="fine", character=ann.sheet.id)
    assert ',"\'=1+1","credits",-40,' in fined.text
    assert [(row["reason"], row["text"]) for row in rows_of(fined)] == [("'-2+3", "'@SUM(A1)")]
    assert [row["die"] for row in rows_of(gail.get("/c/main/events.csv", actor="Ann", kind="roll"))] == [
        "7"
    ] * 3
    assert [row["name"] for row in rows_of(gail.get("/c/main/roster.csv"))] == ["'=1+1"]


def test_a_player_pastes_a_card_and_a_gm_accepts_it_in_the_browser(table, tab):
    ann, gm = table.avatar("Ann"), table.gm()
    tab.sign_in(ann)
    tab.goto("/c/main/import")
    tab.get_by_label("Your notecard").fill(VETERAN)
    tab.get_by_role("button", name="Read it").click()
    tab.get_by_text("Saved <b>Level 9</b>", exact=True).wait_for()
    tab.check("import")
    tab.get_by_role("button", name="Submit for approval").click()
    tab.wait_for_url("**/c/main/")
    tab.sign_in(gm)
    tab.goto(f"/c/main/imports/{ann.sheet.id}")
    tab.check("import-review")
    tab.get_by_role("button", name="Accept as written").click()
    tab.get_by_role("status").wait_for()
    assert ann.sheet.character.status == "active"
    tab.goto(f"/c/main/characters/{ann.sheet.id}/notecard")
    assert "Credits: 12,340c" in tab.get_by_role("textbox").input_value()
    tab.check("notecard")
