"""Building the Flask application takes longer than most tests do, so they share one where they can."""

from functools import cache

from hudserver.services.server import Server
from hudserver.web.application import create_app

_REUSED = Server(store=None, dice=None)


def reused(server):
    """The server that the shared application talks to, made the same as this one."""
    _REUSED.__dict__ = server.__dict__
    return _REUSED


def application(server):
    return _shared_application() if server is _REUSED else create_app(server)


@cache
def _shared_application():
    return create_app(_REUSED)
