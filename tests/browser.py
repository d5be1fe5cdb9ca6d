"""A real Chromium on the pages of a `Table`, served on loopback by this process.

def test_something(table, tab):             # the `tab` fixture is a Playwright page
    tab.sign_in(player)                     # or tab.sign_in(operator=True)
    tab.goto("/c/main/")
    tab.get_by_role("button", name="Save").click()
    tab.check("roster")                     # fits a desktop and a phone; with SCREENSHOTS=DIR, saves both

A script error, a broken content security policy or a request to anywhere else fails the test.

A click returns when the next page begins to arrive, and `expect` can pass before its styles have. Whatever
depends on layout, `inner_text` included, needs `tab.wait_for_load_state()` first; `check` does that itself.
"""

import os
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

SIZES = {"phone": {"width": 375, "height": 740}, "desktop": {"width": 1280, "height": 800}}
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_MAC_CHROMIUM = "/Applications/Chromium.app/Contents/MacOS/Chromium"
# The first is Debian's Chromium without its window, and is the quickest.
_PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", _MAC_CHROMIUM]
_PATIENCE_MILLISECONDS = 30_000

expect.set_options(timeout=_PATIENCE_MILLISECONDS)


def chromium_path():
    names = [os.environ.get("CHROMIUM"), *_PROGRAMS]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)
        yield launched
        launched.close()


@contextmanager
def served(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    # So that closing waits for a page's last requests, which would otherwise reach the next test's store.
    server.daemon_threads = False
    serving = threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True)
    serving.start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        serving.join()


@contextmanager
def open_tab(launched, url, admin_token=None):
    context = launched.new_context(base_url=url, viewport=SIZES["desktop"])
    page, faults = context.new_page(), []
    page.set_default_timeout(_PATIENCE_MILLISECONDS)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))

    def sign_in(player=None, *, operator=False):
        if operator:
            page.goto("/sign-in")
            page.get_by_label("Admin token").fill(admin_token)
        else:
            page.goto(urlsplit(player.ok("web").last("url")[0]).path)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_load_state()

    def check(name):
        page.wait_for_load_state()
        for size, viewport in SIZES.items():
            page.set_viewport_size(viewport)
            assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], (
                f"{name} on a {size}"
            )
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{name}-{size}.png"), full_page=True)

    @contextmanager
    def waiting_for(script):
        """As on a slow line, the page is there to use while its script is still on the way."""
        pattern, held = f"**/static/{script}", []
        page.route(pattern, lambda route: held.append(route))
        yield
        for route in held:
            route.continue_()
        page.unroute(pattern)

    page.sign_in, page.check, page.waiting_for = sign_in, check, waiting_for
    try:
        yield page
    finally:
        context.close()
    assert not faults
