"""The OpenAPI specification, made from the routes and their schemas."""

from functools import cache
from typing import Any

import flask_smorest
from flask import Flask, Response, current_app, jsonify

from hudserver.web.api import idempotency
from hudserver.web.api.errors import ErrorSchema
from hudserver.web.api.parsing import BODY_BYTES
from hudserver.web.api.resource import PREFIX

_SPECIFICATION_PATH = f"{PREFIX}/openapi.json"
_EXTENSION = "hudserver.openapi"
_ERRORS = {
    400: ("BAD_REQUEST", "The body is not valid JSON, or is nested too deeply."),
    401: ("UNAUTHORIZED", "The token is missing or wrong."),
    403: ("FORBIDDEN", "The token does not allow this."),
    404: ("NOT_FOUND", "Something that the address names does not exist."),
    409: ("CONFLICT", "What the request would create is already there, or its key was used for another."),
    410: ("GONE", "The request was carried out before under this key, and its answer is not kept."),
    413: ("TOO_LARGE", f"The body is over {BODY_BYTES // 1024} KB."),
    422: ("INVALID", "An input is not valid, or the rules refuse it."),
    429: ("TOO_MANY_GUESSES", "Too many wrong tokens have come from this address. See Retry-After."),
    503: ("STORE_AWAY", "The store did not answer."),
}
_PATH_PARAMETERS = {
    "community": "The community's id.",
    "avatar": "An avatar's key, or its username once it has worn the HUD here.",
    "character": "The character's id.",
    "token": "The token's id or name.",
    "receipt": "A receipt, in either case.",
}


class AdminApi(flask_smorest.Api):  # type: ignore[misc]
    ERROR_SCHEMA = ErrorSchema

    def __init__(self, app: Flask) -> None:
        about = {"title": "hudserver admin API", "version": "1", "openapi_version": "3.0.3"}
        super().__init__(app, spec_kwargs={**about, "security": [{"token": []}]})
        self.spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
        for name, description in _ERRORS.values():
            content = {"application/json": {"schema": ErrorSchema}}
            self.spec.components.response(name, {"description": description, "content": content})

    def publish(self, app: Flask) -> None:
        """Serves the specification. Call it once every blueprint is registered."""
        specification = app.extensions[_EXTENSION] = self.spec.to_dict()
        for path, item in specification["paths"].items():
            for parameter in item.get("parameters", ()):
                parameter.setdefault("description", _PATH_PARAMETERS.get(parameter["name"], ""))
            for method in item.keys() - {"parameters"}:
                _complete(app, path, method, item[method])
        specification["paths"][_SPECIFICATION_PATH] = {
            "get": {
                "operationId": "show_specification",
                "summary": "This specification",
                "security": [],
                "responses": {"200": {"description": "OK", "content": {"application/json": {}}}},
            }
        }

        as_json = cache(lambda: jsonify(specification).get_data())

        @app.get(_SPECIFICATION_PATH)
        def show_specification() -> Response:
            return Response(as_json(), mimetype="application/json")


def current_specification() -> dict[str, Any]:
    specification: dict[str, Any] = current_app.extensions[_EXTENSION]
    return specification


def _complete(app: Flask, path: str, method: str, operation: dict[str, Any]) -> None:
    """Adds what follows from a route's shape: its name and the errors that it can give."""
    endpoint, _ = app.url_map.bind("").match(path, method.upper())
    operation["operationId"] = endpoint.rpartition(".")[2]
    statuses = [401, 403, 429, 503]
    statuses += [404] if "{" in path else []
    statuses += [400, 413] if "requestBody" in operation else []
    statuses += [status for status in (409, 422) if str(status) in operation["responses"]]
    if method == "post" and "{community}" in path:
        operation.setdefault("parameters", []).append(idempotency.PARAMETER)
        statuses += [409, 410, 413, 422]
    errors = {str(status): {"$ref": f"#/components/responses/{_ERRORS[status][0]}"} for status in statuses}
    operation["responses"] = dict(sorted((operation["responses"] | errors).items()))
