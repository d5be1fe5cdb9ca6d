"""Where the pages meet notecards, undo, tokens, suspensions and house rules."""

import re

from hudserver.services.access import api_tokens
from tests.cards import NEW, VETERAN
from tests.features.notecards.test_moving import imported
from tests.visitor import Visitor
from tests.web.pages import C, hidden, words


def link(response, label):
    return re.search(f'href="([^"]+)">{label}', response.text)[1]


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


def test_the_rules_page_changes_game_only_when_that_is_ticked(table):
    table.player("Ann")
    admin, source = Visitor(table, operator=True), 'extends = "fsrpg"\n'
    assert (
        "change_game" not in admin.post(f"{C}/rules/try", source='extends = "insilico"\nname = "Ours"').text
    )
    trial = admin.post(f"{C}/rules/try", source=source)
    form = {"source": source, "seen": hidden(trial, "seen")}
    assert admin.post(f"{C}/rules/apply", **form).status_code == 422
    assert 'name="change_game"' in trial.text
    admin.post(f"{C}/rules/apply", **form, change_game="on")
    assert table.run(lambda game: game.community.revision.ruleset) == "fsrpg"


def test_the_chart_tells_each_token_from_the_operator(table):
    ann = table.player("Ann")
    token = table.run(lambda game: api_tokens.create(game, "Quest bot", "full")).secret
    for secret, path, body in [
        (token, "awards", {"characters": [ann.sheet.id], "amount": 30}),
        (token, f"characters/{ann.sheet.id}/adjustments", {"value": "prestige", "amount": -5}),
        (table.server.admin_token, "awards", {"characters": [ann.sheet.id], "amount": 7}),
    ]:
        headers = {"Authorization": f"Bearer {secret}"}
        table.client.post(f"/api/v1/communities/main/{path}", json=body | {"reason": "x"}, headers=headers)
    chart = Visitor(table, operator=True).get(f"{C}/charts").text
    assert re.search("25 · [^<]*Quest bot", chart) and "7 · The operator<" in chart


def test_an_undone_receipt_links_to_its_undo_and_the_titler_follows(table):
    gm, ann = table.gm(), table.player("Ann")
    ann.ok("titler on")
    whole = ann.sync().last("titler")
    hurt = gm.ok("hurt Ann 5").receipt
    assert ann.sync().last("titler") not in ([], whole)
    Visitor(table, gm).post(f"{C}/events/{hurt}/undo")
    assert ann.sync().last("titler") == whole
    stranger = Visitor(table)
    assert "undoes damage" in words(stranger.get(link(stranger.get(f"{C}/r/{hurt}"), r"#\w+</a>")))


def test_a_suspended_player_reads_why_keeps_the_public_pages_and_can_sign_out(table):
    gm, ann = table.gm(), table.player("Ann")
    browser, receipt = Visitor(table, ann), ann.ok("roll").receipt
    gm.ok("suspend Ann 3d griefing")
    home = browser.get(f"{C}/")
    assert home.status_code == 403 and "griefing" in home.text
    assert 'action="/sign-out"' in home.text and "To sign in" not in home.text
    assert browser.post(f"{C}/characters/{ann.sheet.id}/share", audience="anyone").status_code == 403
    assert not table.events(kind="share")
    assert [browser.get(f"{C}/{page}").status_code for page in ("fairness", f"r/{receipt}")] == [200, 200]
