"""The staff's pages for characters, events and roles, and what holds for all of their pages."""

import html
import re

import pytest

from hudserver.features.awards.service import awards
from hudserver.services.codes import as_issued
from hudserver.services.refereeing import oversight
from hudserver.services.sheets import characters
from tests.backups.stores import held
from tests.table import Table
from tests.visitor import Visitor
from tests.web import pages
from tests.web.pages import GAMES, C, applicant, hidden, words

gail = pages.gail

GM_PAGES = [
    "roster",
    "approvals",
    "scenes",
    "events",
    "charts",
    "catalogue",
    "catalogue/new",
    "roles",
    "rules",
]
GM_PAGES += ["rules/1", "rules.toml"]
MARKUP = "<img src=x>"


def next_page(response):
    found = re.search('rel="next" href="(.+?)"', response.text)
    return found and html.unescape(found[1])


def crowd(table, names):
    def create(game):
        made = [
            characters.admit(game, characters.blank(game.rules, name, None, None).character) for name in names
        ]
        game.record("create", "a crowd", about=made, visibility="staff")

    table.run(create)


@pytest.mark.parametrize("game", GAMES)
def test_every_page_is_for_staff_keeps_markup_as_text_and_records_nothing(server, game):
    table = Table(server, game)
    ann, bo = table.player("Ann", MARKUP), applicant(table, "Bo", f"{MARKUP}2")
    ann.ok(f"scene start {MARKUP}")
    receipt = table.run(lambda game: awards.award(game, [game.sheet_of(ann.key)], 1, MARKUP)).receipt
    gm, admin = Visitor(table, table.gm()), Visitor(table, table.gm("Ada", role="admin"))
    outsiders = [Visitor(table), Visitor(table, ann), Visitor(table, bo)]
    pages = [*GM_PAGES, f"characters/{ann.sheet.id}/manage", f"events/{receipt}", "events?character=ann"]
    table.wait(3600)
    before = table.events()
    for path in pages:
        for staff in (gm, admin):
            shown = staff.get(f"{C}/{path}")
            assert (path, shown.status_code) == (path, 200)
            assert MARKUP not in shown.text
        assert [each.get(f"{C}/{path}").status_code for each in outsiders] == [403] * 3, path
    assert (gm.get(f"{C}/settings").status_code, admin.get(f"{C}/settings").status_code) == (403, 200)
    assert table.events() == before


def test_a_player_can_send_none_of_the_staffs_forms(table):
    ann = table.player("Ann", "Mojo")
    receipt = table.run(lambda game: awards.award(game, [game.sheet_of(ann.key)], 1, "x")).receipt
    blanks = {"community": "main", "character": ann.sheet.id, "receipt": receipt, "avatar": ann.key}
    blanks |= {"item": "medkit", "number": 1, "kind": "sheet", "verdict": "approve", "note": "any"}
    rules = [
        r for r in table.app.url_map.iter_rules() if r.endpoint.startswith("staff_") and "POST" in r.methods
    ]
    visitor = Visitor(table, ann)
    before = table.events()
    assert len(rules) > 15
    for rule in rules:
        path = rule.build({name: blanks[name] for name in rule.arguments})[1]
        sent = visitor.post(path, amount="5", reason="x", value="prestige", avatar="ann", role="gm")
        assert (path, sent.status_code) == (path, 403)
    assert table.events() == before


@pytest.mark.parametrize("most_scanned", [4000, 10])
def test_paging_through_a_search_gives_each_match_once(table, gail, monkeypatch, most_scanned):
    monkeypatch.setattr(oversight, "MOST_NAMES_SCANNED", most_scanned)
    crowd(table, [f"Guard {n:02}" for n in range(60)] + ["Zed"])
    table.player("Guard", "Abel")
    first = gail.get(f"{C}/roster", q=" GUARD ")
    second = gail.get(next_page(first))
    found = re.findall('aria-label="Manage (.+?)"', first.text + second.text)
    assert found == ["Abel", *(f"Guard {n:02}" for n in range(60))]
    assert not next_page(second)


def test_a_roster_page_asks_the_store_no_more_as_the_roster_grows(table, gail, monkeypatch):
    monkeypatch.setattr(oversight, "MOST_NAMES_SCANNED", 10)
    store, sizes = table.server.store, []
    real = store.call

    def watched(self, *arguments):
        answer = real(*arguments)
        sizes.append(len(answer) if isinstance(answer, list) else 1)
        return answer

    monkeypatch.setattr(type(store), "call", watched)
    costs = []
    for count in (60, 200):
        crowd(table, [f"Guard {count} {n}" for n in range(count)])
        sizes.clear()
        for query in ("", "guard", "nobody"):
            assert gail.get(f"{C}/roster", q=query).status_code == 200
        costs.append(sum(sizes))
    assert costs[0] >= costs[1] > 100


def test_an_award_is_made_once_and_an_adjustment_needs_a_reason(table, gail):
    ann = table.player("Ann", "Mojo", prestige=0)
    manage = f"{C}/characters/{ann.sheet.id}/manage"
    for _ in range(2):
        gail.post(f"{manage}/award", amount=" 1,500 ", reason="the heist", once="abcdefghij")
    assert ann.value("prestige") == 1500
    assert "reason cannot be empty" in gail.post(f"{manage}/adjust", value="prestige", amount="-5").text
    assert "whole number" in gail.post(f"{manage}/adjust", value="prestige", amount="1,5", reason="x").text
    assert "Prestige -5" in words(gail.post(f"{manage}/adjust", value="prestige", amount="-5", reason="typo"))
    assert ann.value("prestige") == 1495


def test_a_suspended_avatar_is_listed_until_it_is_reinstated(table, gail):
    ann = table.player("Ann", "Mojo")
    manage = f"{C}/characters/{ann.sheet.id}/manage"
    for way_back in (f"{manage}/reinstate", f"{C}/roles/{ann.key}/reinstate"):
        gail.post(f"{manage}/suspend", days="2", reason="griefing")
        assert "Ann Suspended until 2027-01-17 12:00 PST: griefing" in words(gail.get(f"{C}/roles"))
        gail.post(way_back)
        assert "Nobody is suspended" in gail.get(f"{C}/roles").text


@pytest.mark.parametrize(
    ("game", "totals", "command", "kind"),
    [
        ("insilico", {"prestige": 5000}, "perk request Poke", "perk"),
        ("fsrpg", {}, "ability design Poke physical 1d4 str a poke", "design"),
    ],
)
def test_perks_and_designs_are_approved_from_the_same_page(server, game, totals, command, kind):
    table = Table(server, game)
    ann, gail = table.player("Ann", "Mojo", **totals), Visitor(table, table.gm())
    ann.ok(command)
    shown = gail.get(f"{C}/approvals")
    assert "Poke" in shown.text
    gail.post(f"{C}/approvals/{ann.sheet.id}/{kind}/approve", seen=hidden(shown, "seen"))
    assert "Poke" not in gail.get(f"{C}/approvals").text
    assert "Poke" in [trait.name for trait in ann.sheet.character.traits.values()]


def test_the_log_is_filtered_by_character_kind_avatar_and_day(table):
    ann, bo, gm = table.player("Ann", "Mojo"), table.player("Bo", "Rook"), table.gm()
    old = table.run(lambda game: awards.award(game, [game.sheet_of(ann.key)], 5, "x")).receipt
    table.wait(86_400)
    new = table.run(lambda game: awards.award(game, [game.sheet_of(bo.key)], 7, "x")).receipt
    roll, gail = ann.ok("roll 1d6").receipt, Visitor(table, gm)

    def found(**filters):
        shown = gail.get(f"{C}/events", **filters).text
        return [receipt for receipt in (old, new, roll) if receipt in shown]

    assert found(kind=" Award") == [old, new]
    assert found(character="rook") == found(character=bo.sheet.id) == [new]
    assert found(actor="Ann Resident") == [roll]
    assert found(since="2027-01-16") == [new, roll]
    assert (
        f"events.csv?character={bo.sheet.id}&amp;kind=award"
        in gail.get(f"{C}/events?character=rook&kind=award").text
    )
    assert "No player or character here is called" in gail.get(f"{C}/events", character="nobody").text
    assert "year, month and day" in gail.get(f"{C}/events", since="1/2/27").text
    assert found(before="9" * 40, since="0001-01-01") == [old, new, roll]


def test_the_next_page_of_the_log_keeps_the_filter(table, gail):
    ann = table.player("Ann", "Mojo")
    table.run(lambda game: [awards.award(game, [game.sheet_of(ann.key)], 1, "x") for _ in range(52)])
    rest = gail.get(f"{C}/events{next_page(gail.get(f'{C}/events', kind='award'))}")
    assert rest.text.count('class="code"') == 2


def test_a_pairing_code_is_in_its_forms_answer_and_nowhere_else(table, redis_client):
    ann, admin = table.avatar("Ann"), Visitor(table, operator=True)
    granted, again = (admin.post(f"{C}/roles", avatar="ann", role="gm", once="abcdefghij") for _ in range(2))
    code = re.search('pairing-code">(.+?)<', granted.text)[1]
    assert not granted.history
    assert code not in str(granted.headers)
    assert again.text == granted.text
    stored = repr(held(redis_client))
    assert ann.key in stored
    assert code not in stored and as_issued(code) not in stored
    ann.ok(f"pair {code}")
    as_gm = Visitor(table, ann)
    assert as_gm.post(f"{C}/roles", avatar="ann", role="admin").status_code == 403
    admin.post(f"{C}/roles/{ann.key}/revoke")
    assert as_gm.get(f"{C}/roles").status_code == 403


def test_admins_who_reissue_their_own_code_still_see_it(table):
    ada = table.gm("Ada", role="admin")
    shown = Visitor(table, ada).post(f"{C}/roles/{ada.key}/reissue")
    assert ada.ok("pair " + re.search('pairing-code">(.+?)<', shown.text)[1]).last("key")
