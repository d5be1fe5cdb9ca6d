"""An error's HTTP status and wording, the same for the API and for pages."""

from dataclasses import dataclass, field

from flask import current_app
from werkzeug.exceptions import HTTPException

from hudserver.errors import AlreadyExists, Forbidden, HudError, NotFound, Refusal, StoreAway
from hudserver.services.access.guesses import TooManyGuesses

RETRY_SECONDS = 5

_REFUSAL_STATUSES = ((NotFound, 404), (Forbidden, 403), (AlreadyExists, 409))


@dataclass(frozen=True)
class Failure:
    """`fields` gives what is wrong with each input that is at fault."""

    status: int
    message: str
    fields: dict[str, list[str]] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)


def failure_of(error: HTTPException | HudError) -> Failure:
    if isinstance(error, HTTPException):
        headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
        return Failure(error.code or 500, error.description or error.name, headers=headers)
    if isinstance(error, TooManyGuesses):
        return Failure(429, str(error), headers={"Retry-After": str(error.wait_seconds)})
    if isinstance(error, Refusal):
        status = next((status for kind, status in _REFUSAL_STATUSES if isinstance(error, kind)), 422)
        return Failure(status, str(error), {error.field: [str(error)]} if error.field else {})
    if isinstance(error, StoreAway):
        # The cause can hold the store's address, so it goes to the log alone.
        current_app.logger.warning("%s", error)
        message = "The store is not available. Try again shortly."
        return Failure(503, message, headers={"Retry-After": str(RETRY_SECONDS)})
    raise error
