"""Errors whose message is written for the person who caused them."""

from collections.abc import Mapping


class HudError(Exception):
    """The base of every error that hudserver raises on purpose."""


class Refusal(HudError):
    """The request is not carried out and nothing changes. `field` names the input at fault, if one is.

    `problems` says what is wrong with each input at fault, in words that do not name it.
    """

    def __init__(
        self, message: str, *, field: str | None = None, problems: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.field = field
        self.problems = dict(problems or ({field: message} if field else {}))


class NotFound(Refusal):
    """What the request names does not exist."""


class Forbidden(Refusal):
    """The actor may not do this."""


class AlreadyExists(Refusal):
    """What the request would create is already there."""


class StoreAway(HudError):
    """The store did not answer, cannot write or is too busy. The same request may be sent again."""


class NeedsAvatar(Forbidden):
    """A visitor, a token or the operator asked for something that only a player has."""
