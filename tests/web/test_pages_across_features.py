"""Where the pages meet undo, suspensions and house rules."""

from tests.visitor import Visitor
from tests.web.links import link
from tests.web.pages import C, hidden, words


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
