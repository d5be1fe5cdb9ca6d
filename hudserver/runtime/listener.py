"""The listening socket, taken before anything else so that a busy port costs nothing."""

import errno
import socket
import time

from hudserver.config import Config
from hudserver.runtime import StartError

BACKLOG = 2048
# The workers of a server that was killed a moment ago need this long to notice and let go.
RELEASE_SECONDS = 2


def listen(config: Config) -> socket.socket:
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    deadline = time.monotonic() + RELEASE_SECONDS
    while True:
        try:
            return socket.create_server((config.host, config.port), family=family, backlog=BACKLOG)
        except OSError as error:
            if error.errno != errno.EADDRINUSE or time.monotonic() > deadline:
                raise StartError(_explain(error, config)) from None
        time.sleep(0.05)


def _explain(error: OSError, config: Config) -> str:
    if error.errno == errno.EADDRINUSE:
        return (
            f"Port {config.port} is already in use, perhaps by a hudserver that is already running. "
            "Stop that program, or set HUDSERVER_PORT to another port."
        )
    if error.errno == errno.EACCES:
        return f"This user may not listen on port {config.port}. Set HUDSERVER_PORT to 1024 or above."
    return f"Cannot listen on {config.host}. HUDSERVER_HOST must be one of this machine's own addresses."
