"""Pages for people with a browser."""

from datetime import UTC, datetime
from http import HTTPStatus

from flask import Flask, Response

from hudserver.text import counted
from hudserver.web.failures import Failure
from hudserver.web.pages import receipts
from hudserver.web.pages.rendering import page


def install(app: Flask) -> None:
    app.add_template_filter(counted)
    app.add_template_filter(lambda seconds: datetime.fromtimestamp(seconds, UTC), "utc")
    app.register_blueprint(receipts.blueprint)


def answer_failure(failure: Failure) -> Response:
    response = page("error.html", heading=HTTPStatus(failure.status).phrase, message=failure.message)
    response.status_code = failure.status
    response.headers.update(failure.headers)
    return response
