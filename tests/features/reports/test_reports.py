import json

import pytest

from hudserver.features.reports import service
from hudserver.services.actor import OPERATOR
from hudserver.services.records import avatar_export, erasure
from tests.visitor import Visitor
from tests.web.pages import words


@pytest.fixture
def vic(table):
    return table.player("Vic")


@pytest.fixture
def xan(table):
    return table.player("Xan", "Grim", credits=500)


def reports(table, state="open"):
    return table.run(lambda game: service.listed(game, state))[0]


def test_staff_are_told_of_a_report_and_read_and_close_it_by_menu(table, vic, xan):
    gm = table.gm()
    gm.ok("block Vic")
    xan.ok("rolloff Vic 1d6 first insult")
    vic.ok("decline")
    xan.sync()
    table.wait(700)
    xan.ok("pay Vic 1 credits second insult")
    vic.do("menu More/Safety")
    vic.pick("Report")
    vic.pick("Xan")
    assert "2 lines of evidence" in vic.answer("will not stop").told
    assert not xan.sync().text
    assert "Vic reports Xan" in gm.sync().told
    gm.do("menu GM")
    gm.pick("Reports")
    told = gm.pick("Xan").told
    assert told.index("will not stop") < told.index("first insult") < told.index("second insult")
    assert "is closed" in gm.pick("Close report").told
    assert "closed it" in vic.sync().told
    assert "No report" in gm.do("reports").refused
    assert "Gail has already closed" in gm.do(f"reports close {reports(table, 'closed')[0].id}").refused


def test_evidence_is_bounded_and_holds_only_what_the_reporter_may_see(table, vic, xan):
    table.player("Ann")
    xan.ok("pay Vic 1 credits stale")
    table.wait(86_401)
    vic.ok("block Xan")
    for command in ("private d6 secret", "gmroll d6 secret", "pay Ann 1 credits secret", "roll d6 aloud"):
        xan.ok(command)
    xan.ok("pay Vic 1 credits unseen")
    vic.ok("report Grim rude")
    assert [each.text.split("“")[1][:5] for each in reports(table)[0].evidence] == ["unsee", "aloud"]
    for _ in range(30):
        xan.ok("pay Vic 1 credits more")
    table.wait(1)
    vic.ok("report Grim still rude")
    assert len(reports(table)[1].evidence) == service.MOST_SENT_LINES + 1


def test_reports_are_bounded_by_the_hour_and_in_all(table, vic, xan):
    for _ in range(3):
        vic.ok("report Xan rude")
    assert "Try again in" in vic.do("report Xan rude").refused
    for _ in range(7):
        table.wait(3600)
        vic.ok("report Xan rude")
    assert "waiting for the staff" in vic.do("report Xan rude").refused
    gm = table.gm()
    for _ in range(15):
        table.wait(3600)
        gm.ok(f"reports close {reports(table)[0].id}")
        vic.ok("report Xan rude")
    assert (len(reports(table)), len(reports(table, "closed"))) == (10, 10)


def test_a_typed_report_takes_a_click_and_needs_no_character(table):
    vic, _ = table.avatar("Vic"), table.avatar("Xan")
    assert "yourself" in vic.do("report Vic rude").refused
    vic.ok("report Xan rude", via="chat")
    assert reports(table) == []
    vic.pick("Yes")
    assert reports(table)[0].reason == "rude"


def test_a_reported_gm_is_not_told_and_cannot_see_or_close_it(table, vic):
    gm, admin = table.gm(), table.gm("Ada", role="admin")
    before = table.events()
    vic.ok("report Gail unfair")
    assert not gm.sync().text
    assert "unfair" in admin.sync().told
    assert "No report" in gm.do("reports").refused
    for command in ("reports", "reports close"):
        assert "no such report" in gm.do(f"{command} {reports(table)[0].id}").refused
    assert table.events() == before


def test_the_page_shows_a_report_as_text_and_closes_it(table, vic, xan):
    visitor = Visitor(table, table.gm())
    assert "/reports" not in visitor.get("/c/main/").text
    xan.ok("pay Vic 1 credits <b>insult</b>")
    vic.ok("report Xan rude")
    assert "/reports" in visitor.get("/c/main/").text
    assert "&lt;b&gt;insult" in visitor.get("/c/main/reports").text
    visitor.post(f"/c/main/reports/{reports(table)[0].id}/close")
    assert "no open report" in words(visitor.get("/c/main/reports"))
    assert "Closed by Gail" in words(visitor.get("/c/main/reports", state="closed"))


def test_the_api_pages_through_reports_and_closes_one(table, vic, xan):
    table.server.admin_token = "token"
    address, headers = "/api/v1/communities/main/reports", {"Authorization": "Bearer token"}
    xan.ok("pay Vic 1 credits insult")
    for reason in ("one", "two"):
        vic.ok(f"report Xan {reason}")
        table.wait(1)
    first = table.client.get(f"{address}?limit=1", headers=headers).json
    second = table.client.get(f"{address}?limit=1&cursor={first['next']}", headers=headers).json
    (one,), (two,) = first["items"], second["items"]
    assert (one["reason"], one["avatar"], two["reason"], second["next"]) == ("one", xan.key, "two", None)
    assert "insult" in one["evidence"][0]["text"]
    assert table.client.post(f"{address}/{one['id']}/close", headers=headers).json["state"] == "closed"
    closed = table.client.get(f"{address}?state=closed", headers=headers).json["items"]
    assert [each["id"] for each in closed] == [one["id"]]
    assert table.client.get(f"{address}/nothing", headers=headers).status_code == 404


def test_reports_are_exported_to_their_maker_alone_and_erased_with_either_avatar(table, vic, xan):
    def exported(player):
        return json.loads(b"".join(avatar_export.export(table.server, "main", OPERATOR, player.key)))[
            "reports"
        ]

    table.player("Yul")
    vic.ok("report Xan rude")
    vic.ok("report Yul helps Grim")
    assert [each["reason"] for each in exported(vic)] == ["rude", "helps Grim"]
    assert exported(xan) is None
    erasure.erase(table.server, "main", OPERATOR, xan.key)
    assert [each.reason for each in reports(table)] == ["helps [erased]"]
    erasure.erase(table.server, "main", OPERATOR, vic.key)
    assert not table.run(service.any_made)
