"""Every page, in a real browser. The permissions table lists them, since each route must have a row there."""

from tests import browser
from tests.permissions_table import ROUTES, ROUTES_RULESET
from tests.permissions_world import World

# A page is read by the first of these who may.
READERS = ("owner", "gm", "admin", "operator")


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


def test_every_page_fits_a_phone_and_logs_no_error(server, redis_client, chromium):
    world, phone, faults = World(server, redis_client, ROUTES_RULESET), browser.SIZES["phone"], []
    world.sign_in_everyone()
    found = list(pages(world))
    with browser.served(world.table.app) as url, browser.open_tab(chromium, url) as tab:
        tab.set_viewport_size(phone)
        tab.on("console", lambda line: line.type == "error" and faults.append(f"{tab.url}: {line.text}"))
        for address, cookie in found:
            name, _, value = cookie.partition("=")
            tab.context.add_cookies([{"name": name, "value": value, "url": url}])
            assert tab.goto(address).ok
            # What is folded away must fit too.
            tab.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
            if (width := tab.evaluate("document.documentElement.scrollWidth")) > phone["width"]:
                faults.append(f"{address} is {width} pixels wide")
    assert len(found) > 40
    assert not faults, "\n".join(faults)
