"""The Idempotency-Key header, which has a POST in a community act once."""

import hashlib
import re
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from flask import Response, g, jsonify, request
from marshmallow import Schema
from werkzeug.exceptions import Gone

from hudserver.errors import AlreadyExists, Refusal
from hudserver.services.actor import Actor
from hudserver.services.codes import digest
from hudserver.services.documents import API_SENDER, FINGERPRINT_BYTES
from hudserver.services.game import Game
from hudserver.store.transaction import Resent
from hudserver.web.api.parsing import body_of
from hudserver.web.once import once

T = TypeVar("T")

HEADER = "Idempotency-Key"
PARAMETER = {
    "name": HEADER,
    "in": "header",
    "description": "Your own name for this request, such as a UUID. Sent again within 15 minutes with the same "
    "token, the request gets its first answer and changes nothing.",
    "schema": {"type": "string", "pattern": "^[ -~]{1,255}$"},
}
_KEY = re.compile("[ -~]{1,255}")
# An answer with one of these fields, or whose schema says that it `holds_secret`, is not stored.
_SECRETS = {"token", "hud_secret", "pairing_code"}


def repeatable(view: Callable[..., Any], status: int, schema: Any) -> Callable[..., Any]:
    """A POST's view gives what its one use case gave, so that the answer can be made before the commit."""

    @wraps(view)
    def answer(*arguments: Any, **named: Any) -> Any:
        g.answer_schema = schema
        try:
            return view(*arguments, **named)
        except Resent as resent:
            return _replay(resent.stored, status)

    return answer


def keyed(use_case: Callable[[Game], T], actor: Actor) -> Callable[[Game], T]:
    key = request.headers.get(HEADER)
    if key is None or request.method != "POST":
        return use_case
    if not _KEY.fullmatch(key):
        raise Refusal(f"An {HEADER} is 1-255 printable ASCII characters.", field=HEADER)
    # Not a digest of the token: the operator may have chosen a weak one, and admins can export these keys.
    sender, fingerprint = API_SENDER + (actor.token_id or "operator"), _fingerprint()
    return once(use_case, sender, digest(key), lambda result: fingerprint + _kept(result))


def _fingerprint() -> bytes:
    sent = b"%a %a %b" % (request.path, request.query_string, body_of(request))
    return hashlib.blake2b(sent, digest_size=FINGERPRINT_BYTES).digest()


def _kept(result: object) -> bytes:
    if g.answer_schema is None:
        return b"null"
    schema: Schema = g.answer_schema()
    secret = _SECRETS & schema.fields.keys() or getattr(schema, "holds_secret", False)
    return b"" if secret else jsonify(schema.dump(result)).get_data()


def _replay(stored: bytes, status: int) -> Response:
    if not stored.startswith(_fingerprint()):
        raise AlreadyExists(f"This {HEADER} was already used for another request.", field=HEADER)
    if not (body := stored[FINGERPRINT_BYTES:]):
        raise Gone("That was done already. Its answer held a secret or erased data, so it is not kept.")
    return Response(body, status, mimetype="application/json")
