"""The Flask application: the HUD endpoint, the admin API, pages, the health check and metrics."""

from typing import Any

from flask import Flask, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.proxy_fix import ProxyFix

from hudserver.errors import HudError
from hudserver.program import public_command
from hudserver.services.server import Server
from hudserver.web import api, monitoring, pages
from hudserver.web.context import attach_server
from hudserver.web.counters import Counters
from hudserver.web.hud import with_hud_endpoint
from hudserver.web.observing import note_cause, note_route, observed
from hudserver.web.pages import practice
from hudserver.web.pages.errors import answer_page_error


class _App(Flask):
    def log_exception(self, exc_info: Any) -> None:
        """Flask's own line gives the path, which can be a sign-in link."""
        self.logger.error("A web request failed", exc_info=exc_info)


def create_app(
    server: Server, demo: bool = False, *, counters: Counters | None = None, metrics_token: str | None = None
) -> Flask:
    """With `demo`, anyone can act as the sample avatars. Without it those routes do not exist."""
    counters = counters or Counters()
    app = _App("hudserver.web", static_folder="static")
    app.config["DEMO"] = demo
    attach_server(app, server)
    whole = observed(with_hud_endpoint(server, app.wsgi_app), counters)
    if server.proxies:
        # Each proxy adds to the end of X-Forwarded-For, so whatever comes before their entries may be forged.
        whole = ProxyFix(whole, x_for=server.proxies, x_proto=0)
    app.wsgi_app = whole  # type: ignore[method-assign, assignment]
    app.teardown_request(note_route)
    api.install(app)
    pages.install(app)
    app.add_template_global(public_command, "server_command")
    if demo:
        app.register_blueprint(practice.blueprint)
    # An address that matches no route belongs to no blueprint, so errors are sorted by path.
    app.register_error_handler(HTTPException, _answer_error)
    app.register_error_handler(HudError, _answer_error)
    monitoring.install(app, server, counters, metrics_token)
    return app


def _answer_error(error: HTTPException | HudError) -> ResponseReturnValue:
    note_cause(error)
    if request.path.partition("/")[2].partition("/")[0] == "api":
        return api.answer_error(error)
    return answer_page_error(error)
