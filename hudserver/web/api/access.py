"""Who is calling the API."""

from collections.abc import Callable
from typing import TypeVar

from flask import g, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from hudserver.services import operator
from hudserver.services.actor import OPERATOR, Actor
from hudserver.services.game import Game
from hudserver.web.context import current_server

T = TypeVar("T")


def caller() -> Actor:
    """The actor that the request's token stands for. This is the one place where a token is read."""
    if "caller" not in g:
        scheme, _, token = request.headers.get("Authorization", "").strip().partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise _unauthorised("Send the admin token in the header “Authorization: Bearer TOKEN”.")
        if not operator.is_operator(current_server(), token.strip()):
            raise _unauthorised("The token in the Authorization header is not valid.")
        g.caller = OPERATOR
    actor: Actor = g.caller
    return actor


def run(community: str, use_case: Callable[[Game], T]) -> T:
    return current_server().run(community, caller(), use_case)


def _unauthorised(message: str) -> Unauthorized:
    return Unauthorized(message, www_authenticate=WWWAuthenticate("bearer"))
