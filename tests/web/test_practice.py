"""The demo's sample avatars and its practice HUD."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from hudserver.commands import demo_history
from hudserver.rules.loading import shipped_ids
from hudserver.services.hosting import communities, samples
from hudserver.web.application import create_app
from tests import browser
from tests.table import Answer, lines_within_limits
from tests.visitor import Visitor


@pytest.fixture
def demo(server):
    assert demo_history.populate(server) == []
    return SimpleNamespace(server=server, app=create_app(server, demo=True))


def send(visitor, who, command, community="main", **more):
    response = visitor.post(f"/c/{community}/practice/send", avatar=who, cmd=command, **more)
    return Answer(lines_within_limits(response.data))


def test_outside_the_demo_nobody_can_act_as_a_sample_avatar(demo):
    real = SimpleNamespace(server=demo.server, app=create_app(demo.server))
    assert not [rule for rule in real.app.url_map.iter_rules() if "practice" in rule.rule]
    for visitor in Visitor(real), Visitor(real, operator=True):
        assert visitor.get("/c/main/practice").status_code == 404
        for action in ("send", "browse"):
            assert visitor.post(f"/c/main/practice/{action}", avatar="Odile", cmd="roll").status_code == 404
        assert "/practice" not in visitor.get("/").text + visitor.get("/c/main/setup").text


@pytest.mark.slow
def test_every_shipped_game_has_a_story_whose_hints_work(demo):
    visitor = Visitor(demo)
    assert list(samples.stories()) == shipped_ids()
    for story in samples.stories().values():
        assert f"/c/{story.community}/practice" in visitor.get("/").text
        for who, command in (step for hint in story.hints for step in hint.steps):
            answer = send(visitor, who, command, story.community)
            assert not answer.refused
            assert answer.text or answer.labels


def test_the_practice_hud_keeps_the_rules_of_a_real_one(demo):
    visitor = Visitor(demo)
    assert "GM role" in send(visitor, "Vesper", "hurt Brick 5").refused
    typed = send(visitor, "Odile", "award Brick 5 Good", via="chat")
    assert (typed.said, "Do this?" in typed.prompt) == ("", True)
    demo.server.rate_limit = 2
    answers = [send(visitor, "Ione", "roll") for _ in range(3)]
    assert [(bool(each.said), bool(each.last("retry"))) for each in answers[1:]] == [
        (True, False),
        (False, True),
    ]


def test_only_sample_avatars_in_sample_communities_can_be_played(demo):
    communities.create(demo.server, "own", "insilico")
    visitor, stranger = Visitor(demo), "aaaaaaaa-1111-4111-8111-111111111111"
    for action in ("send", "browse"):
        assert visitor.post(f"/c/main/practice/{action}", avatar=stranger).status_code == 404
        assert visitor.post(f"/c/own/practice/{action}", avatar="Odile").status_code == 404
    visitor.post("/c/main/practice/browse", avatar="Odile")
    assert 'Odile Sample</bdi> <span class="badge">GM' in visitor.get("/c/main/practice").text
    assert visitor.get("/c/main/setup").status_code == 403


def test_a_roll_a_fight_and_an_award_in_the_browser(demo, chromium):
    with browser.served(demo.app) as url, browser.open_tab(chromium, url) as tab:
        chat, dialog, hover = tab.get_by_role("log"), tab.get_by_role("dialog"), tab.locator("#hover")

        def settled():
            expect(tab.locator("#viewer")).to_have_attribute("aria-busy", "false")

        def click(label, within=tab):
            within.get_by_role("button", name=label, exact=True).click()
            settled()

        tab.goto("/")
        tab.check("front-demo")
        tab.get_by_role("link", name="Try Insilico").click()
        settled()
        click("Tech")
        expect(chat).to_contain_text("Vesper Kade")
        assert tab.request.get(chat.get_by_role("link").evaluate("link => link.href")).ok

        click("Award")
        click("Vesper Kade", dialog)
        click("100", dialog)
        click("Next ▸", dialog)
        click("Other…", dialog)
        dialog.get_by_role("textbox").fill("<b>Bold</b> play")
        tab.keyboard.press("Enter")
        expect(chat).to_contain_text("<b>Bold</b> play")
        settled()
        tab.get_by_role("radio", name="Vesper").check()
        expect(hover).to_contain_text("Prestige 300")

        tab.get_by_label("Type a command").fill("private 1d6")
        tab.keyboard.press("Enter")
        expect(chat).to_contain_text("Only to Vesper")
        click("Fight")
        expect(chat).not_to_contain_text("Only to Vesper")
        tab.get_by_role("radio", name="Vesper is asked").check()
        click("Accept", dialog)
        expect(chat).to_contain_text("A fight begins")
        if not dialog.is_visible():
            tab.get_by_role("radio", name="Brick is asked").check()
        tab.check("practice")
        dialog.get_by_role("button", name="Attack", exact=True).press("Enter")
        click("Pistol", dialog)
        expect(chat).to_contain_text("attacks")


def test_nothing_is_lost_to_a_practice_hud_whose_script_is_still_on_the_way(demo, chromium):
    with browser.served(demo.app) as url, browser.open_tab(chromium, url) as tab:
        typed, hint = tab.get_by_label("Type a command"), tab.locator("[data-steps]").first
        with tab.waiting_for("practice.js"):
            tab.goto("/c/main/practice", wait_until="commit")
            tab.get_by_role("radio", name="Brick").check()
            typed.fill("private 1d6")
            typed.press("Enter")
            expect(hint).to_be_disabled()
            expect(tab.locator("#root")).to_be_disabled()
        expect(hint).to_be_enabled()
        typed.press("Enter")
        expect(tab.get_by_role("log")).to_contain_text("Brick types: private 1d6")


def test_coming_back_to_the_practice_hud_keeps_the_avatar_and_the_chat(demo, chromium):
    with browser.served(demo.app) as url, browser.open_tab(chromium, url) as tab:
        tab.set_viewport_size(browser.SIZES["phone"])
        tab.goto("/c/main/practice")
        results = tab.get_by_role("log").locator(".say")

        def roll(count):
            expect(tab.locator("#viewer")).to_have_attribute("aria-busy", "false")
            tab.get_by_role("button", name="Tech", exact=True).click()
            expect(results).to_have_count(count)
            expect(results.last).to_contain_text("Brick's HUD")
            expect(results.last).to_be_in_viewport(ratio=0.9)

        tab.get_by_role("radio", name="Brick").check()
        roll(1)
        tab.get_by_role("button", name="Browse the pages").click()
        tab.wait_for_url("**/c/main/")
        tab.go_back()
        expect(tab.get_by_role("radio", name="Brick")).to_be_checked()
        roll(2)


def test_the_practice_hud_carries_on_after_a_sign_in_from_a_second_tab(demo, chromium):
    with browser.served(demo.app) as url, browser.open_tab(chromium, url) as tab:
        tab.goto("/c/main/practice")
        second = tab.context.new_page()
        second.goto("/c/main/practice")
        second.get_by_role("button", name="Browse the pages").click()
        second.wait_for_url("**/c/main/")
        tab.get_by_role("button", name="Tech", exact=True).click()
        expect(tab.get_by_role("log").locator(".say")).to_contain_text("Vesper Kade")
