"""A form that is sent twice gets its first answer."""

import re
import threading
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from hudserver.services.access import api_tokens
from hudserver.store import keys
from tests.visitor import Visitor
from tests.web.pages import C, words

ONCE = "abcdefghij"
TOKEN = {"name": "Bot", "access": "full", "once": ONCE}


def token_in(response):
    return re.search('id="new-token".*?>(.+?)<', response.text)[1]


def test_the_kept_answer_cannot_be_read_in_the_store_and_expires(table, redis_client):
    admin = Visitor(table, operator=True)
    token = token_in(admin.post(f"{C}/tokens", **TOKEN))
    assert token_in(admin.post(f"{C}/tokens", **TOKEN)) == token
    [name] = redis_client.keys(f"{keys.FIRST_ANSWER}*")
    assert token[-32:].encode() not in redis_client.get(name)
    assert ONCE.encode() not in name
    assert 0 < redis_client.ttl(name) <= 900


def test_the_answer_goes_to_no_other_browser_and_not_after_signing_out(table):
    admin = Visitor(table, operator=True)
    token = token_in(admin.post(f"{C}/tokens", **TOKEN))
    assert token not in Visitor(table, operator=True).post(f"{C}/tokens", **TOKEN).text
    admin.post("/sign-out")
    again = admin.post(f"{C}/tokens", **TOKEN)
    assert again.status_code == 409
    assert token not in again.text


def test_a_refusal_is_not_kept(table):
    admin, form = Visitor(table, operator=True), {"avatar": "ann", "role": "gm", "once": ONCE}
    assert admin.post(f"{C}/roles", **form).status_code >= 400
    table.avatar("Ann")
    assert "Pairing code for" in words(admin.post(f"{C}/roles", **form))


def test_a_repeated_sign_in_whose_first_answer_was_lost_keeps_the_other_sign_ins(table):
    visitor, path = Visitor(table, operator=True), urlsplit(table.player("Ann").ok("web").last("url")[0]).path
    before = visitor.client.get_cookie("hud_session").value
    visitor.post(path, once=ONCE)
    visitor.client.set_cookie("hud_session", before)
    assert "Ann" in visitor.post(path, once=ONCE).text
    assert visitor.get(f"{C}/tokens").status_code == 200


@pytest.fixture(params=["on the way there", "on the way back"])
def double_click(request, table, monkeypatch):
    """Clicks twice while the line is slow. Each copy is held until both are sent, so they always overlap."""
    app, sent, both = table.app.wsgi_app, [], threading.Event()

    def slow(environ, start_response):
        if environ["REQUEST_METHOD"] != "POST" or not watching:
            return app(environ, start_response)
        sent.append(environ["PATH_INFO"])
        if len(sent) == 2:
            both.set()
        if request.param == "on the way there":
            both.wait(10)
        answer = app(environ, start_response)
        both.wait(10)
        time.sleep(0.1)
        return answer

    def click(tab, name):
        watching.append(True)
        button = tab.get_by_role("button", name=name, exact=True)
        with tab.expect_event("load"):
            # Playwright's own clicks wait for the page that the first one asks for.
            button.evaluate("button => { button.click(); setTimeout(() => button.click(), 400); }")
        assert len(sent) == 2

    watching = []
    monkeypatch.setattr(table.app, "wsgi_app", slow)
    return click


def test_a_double_click_on_sign_in(table, tab, double_click):
    tab.goto(urlsplit(table.player("Ann").ok("web").last("url")[0]).path)
    double_click(tab, "Sign in")
    assert tab.url.endswith(f"{C}/")
    expect(tab.get_by_role("button", name="Sign out")).to_have_count(1)


def test_a_double_click_on_give_the_role(table, tab, double_click):
    ann = table.avatar("Ann")
    ann.ok("roll")
    tab.sign_in(operator=True)
    tab.goto(f"{C}/setup")
    double_click(tab, "Give the role")
    assert ann.ok(f"pair {tab.locator('#pairing-code').text_content()}").last("key")


def test_a_double_click_on_make_the_token(table, tab, double_click):
    tab.sign_in(operator=True)
    tab.goto(f"{C}/tokens")
    tab.get_by_label("What it is for").fill("Bot")
    double_click(tab, "Make the token")
    bearer = {"Authorization": f"Bearer {tab.locator('#new-token').text_content()}"}
    assert (
        table.app.test_client().get("/api/v1/communities/main/characters", headers=bearer).status_code == 200
    )
    assert len(table.run(api_tokens.every)) == 1


def test_a_double_click_on_create(table, tab, double_click):
    tab.sign_in(operator=True)
    tab.locator("[name=id]").fill("docks")
    tab.locator("[name=ruleset]").first.evaluate("it => { it.value = 'duel'; it.checked = true; }")
    double_click(tab, "Create")
    expect(tab.get_by_text("The community docks is ready")).to_be_visible()


def test_a_double_click_on_erase(table, tab, double_click):
    ann = table.player("Ann", "Mojo")
    tab.sign_in(operator=True)
    tab.goto(f"{C}/avatars?who={ann.key}")
    tab.get_by_text("Erase…").click()
    double_click(tab, "Erase for good")
    expect(tab.get_by_text("The avatar is erased, with 1 character.")).to_be_visible()


def test_a_double_click_on_replace_the_secret_with_no_grace(table, tab, double_click):
    tab.sign_in(table.gm("Ada", role="admin"))
    tab.goto(f"{C}/secret")
    tab.get_by_label("Days that old HUDs keep working").fill("0")
    tab.get_by_label("I am ready").check()
    double_click(tab, "Replace the secret")
    expect(tab.get_by_text("The secret is replaced.")).to_be_visible()
    assert table.run(lambda game: game.community.hud_secret) in tab.goto(f"{C}/setup").text()


def test_a_gates_script_is_shown_again_and_one_gate_is_made(table):
    admin = Visitor(table, operator=True)
    first, again = (admin.post(f"{C}/gate", name="Docks", once=ONCE) for _ in range(2))
    assert (again.status_code, again.text) == (200, first.text)
