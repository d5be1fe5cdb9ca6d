import re

from hudserver.commands import demo_history
from hudserver.services.hosting.samples import SAMPLES
from hudserver.web.application import create_app


def test_each_of_the_demos_objects_answers_a_sample_avatar(server):
    assert demo_history.populate(server) == []
    client = create_app(server, demo=True).test_client()
    page = client.get("/c/main/practice").text
    form = {"csrf": re.search('name="csrf" value="(.+?)"', page)[1], "avatar": SAMPLES[0].key}
    replies = {
        name: client.post("/c/main/practice/send", data=form | {"prop": prop}).text
        for prop, name in re.findall('data-prop="(.+?)" data-name="(.+?)"', page)
    }
    assert "rolls Hacking" in replies["Archive door"]
    assert "Choose on your HUD" in replies["Dispenser"]
    assert "Vesper Kade gets" in replies["Scrap heap"]
    assert "rolls Agility" in replies["Live cable"]


def test_a_purchase_in_the_browser(server, chromium):
    from tests import browser

    demo_history.populate(server)
    with browser.served(create_app(server, demo=True)) as url, browser.open_tab(chromium, url) as tab:
        tab.goto("/c/main/practice")
        for label in ("Touch Dispenser", "Knife", "Yes"):
            tab.get_by_role("button", name=label, exact=True).click()
        browser.expect(tab.get_by_role("log")).to_contain_text("Vesper Kade buys Knife")
