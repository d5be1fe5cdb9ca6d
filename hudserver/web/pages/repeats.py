"""Giving a form that is sent twice, as by a double click, the very answer that it got first."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import msgspec
from flask import Response, make_response, request
from flask.typing import ResponseReturnValue

from hudserver.errors import AlreadyExists
from hudserver.services.access import first_answers
from hudserver.web.context import current_server
from hudserver.web.pages import browser

P = ParamSpec("P")


class _Answer(msgspec.Struct):
    """`sessions` are the browser's session cookie before and after, which differ if the form signed it in."""

    status: int
    headers: list[tuple[str, str]]
    body: bytes
    cookies: list[browser.Cookie]
    sessions: tuple[str, str]


def answered_once(view: Callable[P, ResponseReturnValue]) -> Callable[P, Response]:
    """For a form whose answer shows a secret or signs in, or whose work is more than one commit.

    A refusal is not kept, so the same form can be tried again.
    """

    @wraps(view)
    def answer(*arguments: P.args, **named: P.kwargs) -> Response:
        if not browser.form_id():
            return make_response(view(*arguments, **named))
        store, secret, before = current_server().store, _secret(), browser.session_cookie()
        if earlier := first_answers.claim(store, secret):
            return _again(msgspec.msgpack.decode(earlier, type=_Answer))
        response = None
        try:
            response = make_response(view(*arguments, **named))
            return response
        finally:
            if response is None or response.status_code >= 400:
                first_answers.release(store, secret)
            else:
                first_answers.keep(store, secret, _packed(response, before))

    return answer


def _secret() -> bytes:
    """The form holds this browser's token and an id of its own, and the store has neither."""
    files = [each.filename for each in request.files.values()]
    return msgspec.json.encode([request.full_path, sorted(request.form.lists()), files])


def _packed(response: Response, session_before: str) -> bytes:
    sessions = (session_before, browser.session_cookie())
    return msgspec.msgpack.encode(
        _Answer(response.status_code, list(response.headers), response.data, browser.cookies_set(), sessions)
    )


def _again(first: _Answer) -> Response:
    # Otherwise the next person at this browser could go Back to a secret.
    if browser.session_cookie() not in first.sessions:
        raise AlreadyExists("That was done already, before this browser last signed in or out.")
    for cookie in first.cookies:
        browser.set_cookie(*cookie)
    return Response(first.body, first.status, first.headers)
