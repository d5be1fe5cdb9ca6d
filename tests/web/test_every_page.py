"""Every page, in a real browser. The permissions table lists them, since each route must have a row there."""

from tests import browser
from tests.permissions_table import ROUTES, ROUTES_RULESET
from tests.permissions_world import World

# A page is read by the first of these who may.
READERS = ("owner", "gm", "admin", "operator")
# A phone, and the narrowest screens that get each of the two wider layouts.
WIDTHS = (375, 641, 896)


def pages(world):
    """Each address that answers with a page, and its reader's cookie."""
    client = world.table.app.test_client(use_cookies=False)
    for who, request, *_ in ROUTES:
        method, path = request.split()
        if method == "GET" and (reader := next((each for each in READERS if each in who), None)):
            address, cookie = world.filled(path), world.browsers[reader][1]
            with client.get(address, headers={"Cookie": cookie}) as response:
                if "<!doctype html>" in response.data.decode(errors="replace"):
                    yield address, cookie


def test_every_page_fits_the_screen_and_logs_no_error(server, redis_client, chromium):
    world, faults = World(server, redis_client, ROUTES_RULESET), []
    world.sign_in_everyone()
    found = list(pages(world))
    with browser.served(world.table.app) as url, browser.open_tab(chromium, url) as tab:
        tab.on("console", lambda line: line.type == "error" and faults.append(f"{tab.url}: {line.text}"))
        for address, cookie in found:
            name, _, value = cookie.partition("=")
            tab.context.add_cookies([{"name": name, "value": value, "url": url}])
            assert tab.goto(address).ok
            # What is folded away must fit too.
            tab.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
            for width in WIDTHS:
                tab.set_viewport_size({"width": width, "height": 740})
                if (needed := tab.evaluate("document.documentElement.scrollWidth")) > width:
                    faults.append(f"{address} is {needed} pixels wide on a screen of {width}")
    assert len(found) > 40
    assert not faults, "\n".join(faults)
