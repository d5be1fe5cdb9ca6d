"""Imported cards on the Approvals page."""

from tests.cards import NEW, VETERAN
from tests.features.notecards.importing import imported
from tests.visitor import Visitor
from tests.web.links import link
from tests.web.pages import C, hidden, words


def test_the_approvals_page_lists_a_cards_disagreements_and_leads_to_accepting_it(table):
    gm, ann = Visitor(table, table.gm()), imported(table, VETERAN)
    page = gm.get(f"{C}/approvals")
    assert words(page).count("Prestige is 450") == words(page).count("Karma: 7") == 1
    assert "/sheet/approve" not in page.text
    waved = gm.post(f"{C}/approvals/{ann.sheet.id}/sheet/approve", seen=hidden(page, "seen"))
    assert (waved.status_code, ann.sheet.character.status) == (422, "pending")
    review = link(page, "Review to accept as written")
    gm.post(review, action="accept", version=hidden(gm.get(review), "version"))
    assert (ann.sheet.character.status, ann.value("prestige")) == ("active", 450)


def test_a_card_that_agrees_with_the_rules_has_an_ordinary_approve(table):
    gm = Visitor(table, table.gm())
    imported(table, NEW)
    page = gm.get(f"{C}/approvals")
    assert "agrees with the rules" in words(page) and "/sheet/approve" in page.text
    assert gm.get(link(page, "a notecard")).status_code == 200
