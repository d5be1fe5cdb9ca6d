"""The demo: one worker on an in-memory store."""

import os
import signal
import socket
from collections.abc import Callable
from typing import Any

from hudserver.runtime.web_server import WebServer, counting
from hudserver.services.server import Server
from hudserver.web.application import create_app
from hudserver.web.counters import Counters


def run_demo(
    server: Server, listener: socket.socket, metrics_token: str | None, announce: Callable[[], None]
) -> None:
    """Serve until stopped, and then end the process."""

    def announce_once(worker: Any) -> None:
        if worker.age == 1:
            announce()

    counters = Counters()
    WebServer(
        create_app(server, demo=True, counters=counters, metrics_token=metrics_token),
        listener.detach(),
        workers=1,
        post_worker_init=announce_once,
        # To gunicorn a hang-up means reload; here it means that the terminal was closed.
        on_reload=lambda _: os.kill(os.getpid(), signal.SIGTERM),
        **counting(counters),
    ).run()
