"""What surrounds a page: the tabs, the way back from an error, and guards against a slip."""

import re

from tests.visitor import Visitor
from tests.web.pages import C


def test_tabs_are_grouped_by_role_and_only_the_staffs_fold(table):
    player = Visitor(table, table.player("Ann")).get(f"{C}/").text
    assert (player.count('"nav-group"'), "nav-folded" in player) == (1, False)
    folded = Visitor(table, operator=True).get(f"{C}/").text.partition("nav-folded")[2]
    assert re.findall(r"<span>(\w+)</span>\s*<a [^>]+>(\w+)", folded) == [
        ("GM", "Roster"),
        ("Admin", "Settings"),
    ]


def test_an_error_leads_back_and_nobody_signed_in_is_asked_to_sign_in(table):
    ann = Visitor(table, table.player("Ann"))
    for path, back in ((f"{C}/r/zzzz", f"{C}/"), (f"{C}/roster", f"{C}/"), ("/c/none/", "/"), ("/none", "/")):
        page = ann.get(path).text
        assert f'href="{back}">Back to' in page
        assert "/sign-in" not in page
    assert 'href="/sign-in">Sign in' not in ann.get("/api/docs").text
    for path in ("/", f"{C}/", f"{C}/setup"):
        assert 'href="/sign-in"' in Visitor(table).get(path).text


def test_replacing_the_secret_and_choosing_a_game_take_a_deliberate_step(table):
    operator = Visitor(table, operator=True)
    assert re.search('type="checkbox"[^>]* required', operator.get(f"{C}/secret").text)
    games = re.findall('<input type="radio" name="ruleset"[^>]*>', operator.get("/").text)
    assert games and all(" required" in each and " checked" not in each for each in games)


def test_a_tab_stays_marked_on_the_answer_to_its_form(table):
    ann = Visitor(table, table.player("Ann"))
    for page, label in ((ann.get(f"{C}/"), "Home"), (ann.post(f"{C}/import", text="Name: Bo"), "Import")):
        assert re.findall(r'aria-current="page">(\w+)', page.text) == [label]
