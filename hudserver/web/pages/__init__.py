"""Pages for people with a browser. The `blueprint` of each module in `routes`, and of each feature's `pages`,
is found by itself.
"""

from contextlib import suppress
from http import HTTPStatus
from pathlib import Path

from flask import Flask, Response, request, url_for
from jinja2 import FileSystemLoader

from hudserver.errors import HudError
from hudserver.loader import folders, load
from hudserver.rules.names import label_of
from hudserver.services.actor import VISITOR
from hudserver.services.server import COMMUNITY_NAME
from hudserver.text import counted, duration
from hudserver.web.context import current_server
from hudserver.web.failures import Failure
from hudserver.web.pages import browser, times
from hudserver.web.pages.history_groups import grouped
from hudserver.web.pages.rendering import page
from hudserver.web.pages.site import branding


def install(app: Flask) -> None:
    app.jinja_loader = FileSystemLoader([Path(app.root_path) / "templates", *folders("templates")])
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    for function in (counted, duration, label_of, grouped, times.local, times.zone_mark, times.zone_name):
        app.jinja_env.filters[function.__name__] = function
    for module in load("pages"):
        if hasattr(module, "blueprint"):
            app.register_blueprint(module.blueprint)


_HEADINGS = {
    400: "That did not go through",
    403: "This is not open to you",
    409: "Nothing more was done",
    413: "That is too large",
    422: "That could not be done",
}


def _community_asked_for() -> str:
    """Read from the path, since an address that matches no route has no arguments."""
    start, _, rest = request.path.partition("/c/")
    name = rest.partition("/")[0]
    return name if not start and COMMUNITY_NAME.fullmatch(name) else ""


def answer_failure(failure: Failure) -> Response:
    heading = _HEADINGS.get(failure.status) or HTTPStatus(failure.status).phrase
    place = _community_asked_for()
    signed_in = failure.status == HTTPStatus.FORBIDDEN and browser.actor_in(place).avatar is not None
    if failure.status == HTTPStatus.FORBIDDEN and not signed_in:
        heading = "Sign in first"
    look: dict[str, object] = {}
    if place and failure.status < HTTPStatus.INTERNAL_SERVER_ERROR:
        # The error may be that there is no such community.
        with suppress(HudError):
            look = current_server().run(place, VISITOR, branding)
    is_home = look or (place and failure.status != HTTPStatus.NOT_FOUND)
    home = url_for("community_home_pages.home", community=place) if is_home else "/"
    response = page(
        "error.html",
        heading=heading,
        message=failure.message,
        status=failure.status,
        signed_in=signed_in,
        home="/" if home == request.path else home,
        **look,
    )
    response.status_code = failure.status
    response.headers.update(failure.headers)
    return response
