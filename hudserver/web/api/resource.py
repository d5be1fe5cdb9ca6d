"""The blueprint that every route module uses, so that none can forget the token."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import flask
import flask_smorest

from hudserver.web.api.access import admit
from hudserver.web.api.idempotency import repeatable
from hudserver.web.api.parsing import Parser

PREFIX = "/api/v1"
IN_COMMUNITY = "/communities/<community>"

# A decorated view takes no parsed arguments and returns a response, so its own type does not carry over.
_Decorator = Callable[[Callable[..., Any]], Callable[..., flask.Response]]

if TYPE_CHECKING:
    # flask-smorest has no annotations, so the decorators in use are declared here.
    class _Blueprint(flask.Blueprint):
        def __init__(self, name: str, import_name: str, *, url_prefix: str, description: str) -> None: ...
        def arguments(self, schema: object, **options: object) -> _Decorator: ...
        def response(self, status: int, schema: object = None, **options: object) -> _Decorator: ...
        def alt_response(self, status: int, response: str) -> _Decorator: ...

else:
    _Blueprint = flask_smorest.Blueprint


class Resource(_Blueprint):
    ARGUMENTS_PARSER = Parser()

    def __init__(self, name: str, path: str, description: str) -> None:
        super().__init__(name, __name__, url_prefix=PREFIX + path, description=description)
        self.before_request(admit)
        self.after_request(_keep_private)

    def response(self, status: int, schema: object = None, **options: object) -> _Decorator:
        answering = super().response(status, schema, **options)
        return lambda view: answering(repeatable(view, status, schema))


def _keep_private(response: flask.Response) -> flask.Response:
    response.headers["Cache-Control"] = "no-store"
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
