"""The processes behind `serve` and `demo`: the private Redis, gunicorn, and what keeps them running."""

from hudserver.errors import HudError


class StartError(HudError):
    """Something that the service needs cannot be started. The message says what to do."""


class DataDamaged(StartError):
    """The private Redis's files need `repair`."""
