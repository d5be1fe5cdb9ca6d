"""Pages for people with a browser. The `blueprint` of each module in `routes`, and of each feature's `pages`,
is found by itself.
"""

from datetime import UTC, datetime
from http import HTTPStatus
from pathlib import Path

from flask import Flask, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from jinja2 import FileSystemLoader
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from hudserver.errors import Forbidden, HudError, NeedsAvatar
from hudserver.loader import folders, load
from hudserver.program import public_command
from hudserver.rules.names import label_of
from hudserver.text import counted, duration
from hudserver.web.failures import Failure, failure_of
from hudserver.web.pages import browser, way_back
from hudserver.web.pages.rendering import page

_HEADINGS = {
    400: "That did not go through",
    403: "This is not open to you",
    409: "Nothing more was done",
    413: "That is too large",
    422: "That could not be done",
}


def install(app: Flask) -> None:
    app.jinja_loader = FileSystemLoader([Path(app.root_path) / "templates", *folders("templates")])
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    for function in (counted, duration, label_of):
        app.jinja_env.filters[function.__name__] = function
    app.add_template_filter(lambda seconds: datetime.fromtimestamp(seconds, UTC), "utc")
    app.add_template_global(public_command, "command")
    for module in load("pages"):
        if hasattr(module, "blueprint"):
            app.register_blueprint(module.blueprint)


def answer_error(error: HTTPException | HudError) -> ResponseReturnValue:
    if isinstance(error, MethodNotAllowed) and request.method == "GET":
        # A refused form is shown at the address that it was sent to, which someone may then open again.
        return redirect(way_back.page_above(), 303)
    if isinstance(error, NeedsAvatar):
        error = Forbidden("This page is a player's own, so it needs you to be signed in as your avatar.")
    return answer_failure(failure_of(error))


def answer_failure(failure: Failure) -> Response:
    heading = _HEADINGS.get(failure.status) or HTTPStatus(failure.status).phrase
    place = (request.view_args or {}).get("community", "")
    signed_in = failure.status == HTTPStatus.FORBIDDEN and browser.actor_in(place).avatar is not None
    if failure.status == HTTPStatus.FORBIDDEN and not signed_in:
        heading = "Sign in first"
    home = url_for("community_home_pages.home", community=place) if place else "/"
    response = page(
        "error.html",
        heading=heading,
        message=failure.message,
        status=failure.status,
        signed_in=signed_in,
        home="/" if home == request.path else home,
    )
    response.status_code = failure.status
    response.headers.update(failure.headers)
    return response
