"""Who is calling the API."""

from collections.abc import Callable
from typing import TypeVar

from flask import g, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from hudserver.errors import Forbidden
from hudserver.services.access import api_tokens, guesses, operator
from hudserver.services.actor import OPERATOR, Actor
from hudserver.services.game import Game
from hudserver.web.api.idempotency import keyed
from hudserver.web.context import client_address, current_server

T = TypeVar("T")


def caller() -> Actor:
    """The actor that the request's token stands for. This is the one place where a token is read."""
    if "caller" not in g:
        scheme, _, token = request.headers.get("Authorization", "").strip().partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise _unauthorised("Send a token in the header “Authorization: Bearer TOKEN”.")
        server, token = current_server(), token.strip()

        def find() -> Actor | None:
            return OPERATOR if operator.is_operator(server, token) else api_tokens.actor_for(server, token)

        found = guesses.judge_token(server, token, client_address(), find)
        if found is None:
            raise _unauthorised("The token in the Authorization header is not valid.")
        g.caller = found
    actor: Actor = g.caller
    return actor


def admit() -> None:
    """Runs before every route, so that a new one cannot forget what a community's token is limited to."""
    actor = caller()
    if actor.only_in and (request.view_args or {}).get("community", actor.only_in) != actor.only_in:
        raise Forbidden(f"This token works only in the community {actor.only_in}.")
    if actor.read_only and request.method not in ("GET", "HEAD", "OPTIONS"):
        raise Forbidden("This token is read-only.")


def run(community: str, use_case: Callable[[Game], T]) -> T:
    return current_server().run(community, caller(), keyed(use_case, caller()))


def _unauthorised(message: str) -> Unauthorized:
    return Unauthorized(message, www_authenticate=WWWAuthenticate("bearer"))
