"""The Flask application: the HUD endpoint, the admin API, pages and the health check."""

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from hudserver.errors import HudError, StoreAway
from hudserver.services.server import Server
from hudserver.web import api, pages
from hudserver.web.context import attach_server
from hudserver.web.failures import failure_of
from hudserver.web.hud import with_hud_endpoint
from hudserver.web.pages import practice


def create_app(server: Server, demo: bool = False) -> Flask:
    """With `demo`, anyone can act as the sample avatars. Without it those routes do not exist."""
    app = Flask("hudserver.web", static_folder="static")
    app.config["DEMO"] = demo
    attach_server(app, server)
    app.wsgi_app = with_hud_endpoint(server, app.wsgi_app)  # type: ignore[method-assign, assignment]
    api.install(app)
    pages.install(app)
    if demo:
        app.register_blueprint(practice.blueprint)
    # An address that matches no route belongs to no blueprint, so errors are sorted by path.
    app.register_error_handler(HTTPException, _answer_error)
    app.register_error_handler(HudError, _answer_error)

    @app.get("/healthz")
    def healthz() -> Response:
        headers = {"Cache-Control": "no-store"}
        try:
            server.store.ping()
        except StoreAway:
            return Response("The store is not available.\n", 503, headers, mimetype="text/plain")
        return Response("ok\n", 200, headers, mimetype="text/plain")

    return app


def _answer_error(error: HTTPException | HudError) -> ResponseReturnValue:
    if request.path.partition("/")[2].partition("/")[0] == "api":
        return api.answer_error(error)
    return pages.answer_failure(failure_of(error))
