"""Errors on the pages that are better answered with a way on than with their own words."""

from flask import redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from hudserver.errors import Forbidden, HudError, NeedsAvatar
from hudserver.web.failures import failure_of
from hudserver.web.pages import answer_failure, way_back

# In place of the web library's own descriptions, which are written for programmers.
_PLAIN_WORDS = {
    404: "There is no page at this address. Check that the whole link was copied.",
    413: "Nothing was saved: the file or text is larger than this form takes. Go back and send a smaller one.",
}


def answer_page_error(error: HTTPException | HudError) -> ResponseReturnValue:
    if isinstance(error, MethodNotAllowed) and request.method == "GET":
        # A refused form is shown at the address that it was sent to, which someone may then open again.
        return redirect(way_back.page_above(), 303)
    if isinstance(error, NeedsAvatar):
        error = Forbidden("This page is a player's own, so it needs you to be signed in as your avatar.")
    elif isinstance(error, HTTPException) and error.description == type(error).description:
        error.description = _PLAIN_WORDS.get(error.code or 0, error.description)
    return answer_failure(failure_of(error))
