"""Signing in and out, and errors, always leave a way on."""

import io
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from hudserver.services.refereeing import suspensions
from tests.visitor import Visitor
from tests.web.pages import C, words


def link(player):
    return urlsplit(player.ok("web").last("url")[0]).path


def test_only_the_admin_who_replaces_the_secret_stays_signed_in(table):
    ada, bob = (Visitor(table, table.gm(name, role="admin")) for name in ("Ada", "Bob"))
    ann = Visitor(table, table.player("Ann"))
    ann.post(f"{C}/secret", grace_days=0, sure="yes")
    ada.post(f"{C}/secret", grace_days=0, sure="yes")
    assert [each.get(f"{C}/data").status_code for each in (ada, bob, ann)] == [200, 403, 403]
    Visitor(table, operator=True).post(f"{C}/secret", grace_days=0, sure="yes")
    assert ada.get(f"{C}/data").status_code == 403


def test_granting_a_paired_gm_the_same_role_changes_nothing(table):
    gm = table.gm("Gail")
    gail = Visitor(table, gm)
    answer = Visitor(table, operator=True).post(f"{C}/roles", avatar=gm.key, role="gm")
    assert "already has the GM role and is paired, so nothing was changed" in words(answer)
    assert gail.get(f"{C}/roles").status_code == 200


@pytest.mark.parametrize("token_first", [True, False])
def test_the_operator_keeps_their_pages_and_gains_their_avatars(table, token_first):
    visitor = Visitor(table, table.player("Ann"), operator=token_first)
    if not token_first:
        assert visitor.get(f"{C}/settings").status_code == 403
        visitor.post("/sign-in", token=table.server.admin_token)
    assert [visitor.get(f"{C}/{page}").status_code for page in ("settings", "data")] == [200, 200]


def test_an_operator_whose_avatar_is_suspended_keeps_their_pages(table):
    ann = table.player("Ann", "Mojo")
    visitor = Visitor(table, ann, operator=True)
    table.gm().ok("suspend Mojo 1d spam")
    assert table.run(suspensions.listed)
    assert visitor.get(f"{C}/settings").status_code == 200


def test_a_form_in_the_first_tab_works_after_signing_in_from_a_second(table, tab):
    ada = table.gm("Ada", role="admin")
    tab.sign_in(ada)
    tab.goto(f"{C}/tokens")
    second = tab.context.new_page()
    second.goto(link(ada))
    second.get_by_role("button", name="Sign in").click()
    second.wait_for_url(f"**{C}/")
    tab.get_by_label("What it is for").fill("Bot")
    tab.get_by_role("button", name="Make the token").click()
    expect(tab.locator("#new-token")).to_be_visible()


def test_a_cookie_from_before_signing_in_is_worth_nothing(table):
    visitor = Visitor(table)
    token, before = visitor.form_token(), visitor.client.get_cookie("hud_session").value
    visitor.post(link(table.player("Ann")))
    sent = visitor.client.post("/sign-out", data={"csrf": token}, headers={"Sec-Fetch-Site": "same-site"})
    assert sent.status_code == 400
    visitor.client.set_cookie("hud_session", before)
    assert visitor.get(f"{C}/data").status_code == 403


def test_signing_in_goes_to_the_page_that_was_asked_for(table):
    gail, operator = Visitor(table), Visitor(table)
    for visitor in (gail, operator):
        assert "Sign in first" in words(visitor.get(f"{C}/events", kind="award"))
    path = link(table.gm())
    gail.get(path)
    assert gail.post(path).request.full_path == f"{C}/events?kind=award"
    assert operator.post("/sign-in", token=table.server.admin_token).request.path == f"{C}/events"


@pytest.mark.parametrize("noted", ["//example.org/c/main/", "/c/other/roles", "/c/main/%0AX"])
def test_signing_in_goes_to_no_page_outside_the_community(table, noted):
    visitor = Visitor(table)
    visitor.client.set_cookie("hud_page", noted)
    assert visitor.post(link(table.player("Ann"))).request.path == f"{C}/"


def test_signing_out_offers_the_way_back(table):
    for visitor in (Visitor(table, operator=True), Visitor(table, table.player("Ann"))):
        visitor.get(f"{C}/")
        assert f'<a href="{C}/">Back to main' in visitor.post("/sign-out").text


@pytest.mark.parametrize(
    ("address", "page"),
    [(f"{C}/secret/end-grace", f"{C}/secret"), (f"{C}/roles/x/revoke", f"{C}/roles"), ("/sign-out", "/")],
)
def test_opening_a_forms_address_shows_its_page(table, address, page):
    shown = Visitor(table, operator=True).get(address)
    assert (shown.status_code, shown.request.path) == (200, page)


def test_a_players_page_says_how_to_sign_in(table):
    said = words(Visitor(table, operator=True).get(f"{C}/data"))
    assert "signed in as your avatar" in said and "choose Web" in said
    assert "Forbidden" not in said


def test_a_private_receipt_tells_a_visitor_how_its_owner_can_see_it(table):
    ann = table.player("Ann")
    path = f"{C}/r/{ann.ok('private 1d6').receipt}"
    assert "choose Web in your HUD" in words(Visitor(table).get(path))
    assert "Ann rolls 1d6" in words(Visitor(table, ann).get(path))


def test_back_does_not_refill_an_award_that_was_sent(table, tab):
    ann = table.player("Ann", "Mojo")
    tab.sign_in(table.gm())
    tab.goto(f"{C}/characters/{table.run(lambda game: game.sheet_of(ann.key).character.id)}/manage")
    form = tab.locator("form[action$='/award']")
    form.get_by_label("Amount").fill("5")
    form.get_by_label("Reason").fill("A good scene")
    with tab.expect_navigation():
        form.get_by_role("button").click()
    tab.go_back()
    assert "manage" in tab.url
    assert form.get_by_label("Amount").input_value() == ""


def test_a_hint_names_the_command_as_it_is_run_but_not_its_folder(table, monkeypatch):
    monkeypatch.setenv("HUDSERVER_COMMAND", "/home/ada/checkout/scripts/hudserver")
    assert "“scripts/hudserver token reset”" in words(Visitor(table).get("/sign-in"))


def test_a_community_is_imported_by_page(table):
    table.player("Ann", "Mojo")
    operator = Visitor(table, operator=True)
    exported = operator.get(f"{C}/export.backup").data

    def send(data, name="", visitor=operator):
        return visitor.post("/import", file=(io.BytesIO(data), "main.backup"), id=name)

    assert send(exported, "docks", Visitor(table, table.gm(role="admin"))).status_code == 403
    assert "already a community called main" in words(send(exported))
    assert "cut short" in words(send(exported[:-200], "docks"))
    assert "not a hudserver backup" in words(send(b"x" * 2_000_000, "docks"))
    too_large = send(b"x" * 2_000_000, "docks", Visitor(table))
    assert too_large.status_code == 413 and "send a smaller one" in words(too_large)
    assert "Name: Use 1-40 lower-case letters" in words(send(exported, "Café!"))
    assert "neon-docks is imported" in words(send(exported, " Neon Docks"))
    assert "Mojo" in operator.get("/c/neon-docks/roster").text


def test_an_unknown_address_in_a_community_leads_back_to_that_community(table):
    lost, nowhere = (Visitor(table).get(path) for path in (f"{C}/no/such/page", "/c/nowhere/no/such/page"))
    assert (lost.status_code, nowhere.status_code) == (404, 404)
    assert "Not Found · main" in lost.text and f'<a href="{C}/">Back' in lost.text
    assert '<a href="/">Back' in nowhere.text
