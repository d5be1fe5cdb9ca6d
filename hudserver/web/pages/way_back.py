"""Where to send someone after signing in or out, or from an address that only takes a form."""

from urllib.parse import quote, unquote

from flask import Response, current_app, request

from hudserver.services.access.sessions import Session
from hudserver.services.server import COMMUNITY_NAME
from hudserver.web.pages import browser

_COOKIE = "hud_page"
_SECONDS = 3600
_LONGEST = 1000


def remember(response: Response) -> Response:
    """Notes the page that was asked for before signing in. After that, only its community."""
    named = request.view_args or {}
    # A script's request accepts anything. An address with a token is a sign-in link.
    opened = request.method == "GET" and request.headers.get("Accept") != "*/*" and "token" not in named
    if opened and "community" in named and response.mimetype == "text/html":
        if response.status_code == 403 or (response.status_code == 200 and browser.session() == Session()):
            _note(response, f"{quote(request.path)}?{request.query_string.decode('latin-1')}".rstrip("?"))
        elif response.status_code == 200:
            _note(response, f"/c/{named['community']}/")
    return response


def last_page(community: str | None = None) -> str:
    """Empty if there was none, or it was in another community than the one given."""
    place = last_community()
    return _noted() if place and community in (None, place) else ""


def last_community() -> str:
    page = _noted()
    place = page.removeprefix("/c/").partition("/")[0]
    return place if page.startswith("/c/") and page.isprintable() and COMMUNITY_NAME.fullmatch(place) else ""


def page_above() -> str:
    """The nearest page above this address, which is where its form was."""
    routes, path = current_app.url_map.bind(""), request.path
    while path := path.rpartition("/")[0]:
        if routes.test(path, "GET"):
            return quote(path)
    return "/"


def _noted() -> str:
    return unquote(request.cookies.get(_COOKIE, ""))


def _note(response: Response, page: str) -> None:
    if page != _noted() and len(page) <= _LONGEST:
        browser.put_cookie(response, _COOKIE, quote(page), _SECONDS)
