import re

import pytest

from tests.api import calls
from tests.table import Table
from tests.visitor import Visitor
from tests.web import pages
from tests.web.pages import C, hidden, words

gail = pages.gail


def test_a_gm_runs_a_faction_from_its_page_and_the_roster_is_narrowed_to_it(table, gail):
    ann, _ = table.player("Ann", "Mojo"), table.player("Bob", "Rook")
    gail.post(f"{C}/factions", name="Dock <b>Rats", ranks="Hand\r\n\r\n Boss ")
    address = f"{C}/factions/dock_<b>rats"
    gail.post(f"{address}/members", who=" MOJO ")
    page = gail.post(f"{address}/members/{ann.sheet.id}", rank="boss", leader="yes")
    assert "<b>" not in page.text
    seen = hidden(page, "seen")
    assert gail.post(address, seen=seen, name="Dockers", ranks="Hand\nForeman").status_code == 200
    assert "has changed" in words(gail.post(address, seen=seen, name="Others"))
    shown = words(gail.get(f"{C}/roster", faction="dockers"))
    assert re.search("2027-01-15 12:00 PST ?Dockers ?Foreman", shown)
    assert "Rook" not in shown
    assert len(gail.get(f"{C}/roster.csv", faction="dockers").text.splitlines()) == 2
    assert gail.get(f"{C}/roster", faction="dockets").status_code == 404
    assert "no members" in words(gail.post(f"{address}/members/{ann.sheet.id}/expel"))


def test_a_narrowed_roster_turns_its_pages(table, gail, monkeypatch):
    monkeypatch.setattr("hudserver.web.pages.routes.staff_roster._PAGE", 1)
    for name, faction in (("Ann", "agis"), ("Bob", "arc"), ("Cyd", "agis")):
        table.player(name).ok(f"faction join {faction}")
    first = gail.get(f"{C}/roster", faction="agis")
    link = next(each for each in first.text.split('"') if "after=" in each).replace("&amp;", "&")
    second = words(gail.client.get(link))
    assert ("Ann" in words(first), "Cyd" in second, "Bob" in second) == (True, True, False)


def test_the_api_founds_a_faction_and_places_a_member(api):
    ann, factions = calls.create(api)["id"], f"{calls.C}/factions"
    made = api.post(factions, json={"name": "Night Watch", "ranks": ["Recruit", "Guard"]}).json
    assert (made["key"], made["open"]) == ("night_watch", False)
    assert calls.fault(api.put(f"{factions}/night_watch/members/{ann}", json={"rank": "King"})) == (
        422,
        "rank",
    )
    api.put(f"{factions}/night_watch/members/{ann}", json={"rank": "guard", "leader": True})
    assert api.patch(f"{factions}/night_watch", json={"name": "Wardens"}).json["key"] == "night_watch"
    (member,) = api.get(f"{factions}/wardens/members").json["items"]
    assert (member["character"], member["rank"], member["leader"]) == (ann, "Guard", True)
    assert len(api.get(f"{calls.C}/characters.csv?faction=none").text.splitlines()) == 1


@pytest.mark.slow
def test_the_pages_fit_a_phone_and_a_desktop(table, tab):
    ann, gm = table.player("Ann", "Mojo"), table.gm()
    for typed in ("create Night Watch", "ranks night watch Recruit, Guard", "add night watch ann"):
        gm.ok(f"faction {typed}")
    gm.ok("staff note ann Helped three newcomers")
    tab.sign_in(gm)
    for path in ("factions", "factions/night_watch", "roster", f"characters/{ann.sheet.id}/manage"):
        tab.goto(f"{C}/{path}")
        tab.check(path.rpartition("/")[2])


def test_a_community_with_no_factions_is_offered_them_in_settings_alone(server):
    table = Table(server, "d20")
    ann, admin = table.player("Ann"), table.gm(role="admin")
    browser = Visitor(table, admin)
    manage = f"{C}/characters/{ann.sheet.id}/manage"
    assert "Staff notes" in words(browser.get(manage))
    assert "/factions" not in browser.get(manage).text
    assert f"{C}/factions" in browser.get(f"{C}/settings").text
    admin.ok("faction create Night Watch")
    assert "Find or found a faction" in words(browser.get(manage))
