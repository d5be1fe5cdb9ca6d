"""The process that posts. This is the one place that makes a connection to Discord."""

import http.client
import ssl
from collections.abc import Callable
from functools import partial

from hudserver.features.discord.rules.address import HOST
from hudserver.features.discord.service.sender import Sender
from hudserver.services.server import Server

TIMEOUT_SECONDS = 10


def start(server: Server) -> Callable[[str], None]:
    context = ssl.create_default_context()
    connect = partial(http.client.HTTPSConnection, HOST, timeout=TIMEOUT_SECONDS, context=context)
    return Sender(server, connect).turn
