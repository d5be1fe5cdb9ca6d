"""The one shape of every error that the API gives."""

from flask import Response, jsonify, request
from marshmallow import Schema, fields
from werkzeug.exceptions import HTTPException, Unauthorized

from hudserver.errors import HudError, StoreAway
from hudserver.services.access.guesses import TooManyGuesses
from hudserver.web.api.access import caller
from hudserver.web.api.parsing import Invalid
from hudserver.web.api.schemas import described
from hudserver.web.failures import failure_of


class ErrorSchema(Schema):
    code = fields.Integer(required=True, metadata=described("The HTTP status."))
    message = fields.String(required=True, metadata=described("What went wrong, for a person to read."))
    field = fields.String(
        required=True, allow_none=True, metadata=described("The first input at fault, as a dotted path.")
    )
    errors = fields.Dict(
        fields.String(),
        fields.List(fields.String()),
        required=True,
        metadata=described("Each input at fault, with what is wrong with it."),
    )


def answer_error(error: HTTPException | HudError) -> Response:
    if error is request.routing_exception:
        # No route matched, so no blueprint has asked for the token yet.
        try:
            caller()
        except (Unauthorized, TooManyGuesses, StoreAway) as earlier:
            error = earlier
    failure = failure_of(error)
    faults = error.fields if isinstance(error, Invalid) else failure.fields
    response = jsonify(
        code=failure.status, message=failure.message, field=next(iter(faults), None), errors=faults
    )
    response.status_code = failure.status
    response.headers.update(failure.headers)
    return response
