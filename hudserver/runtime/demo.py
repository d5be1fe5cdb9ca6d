"""The demo: one worker on an in-memory store."""

import os
import signal
import socket
from collections.abc import Callable
from typing import Any

from hudserver.runtime.web_server import WebServer
from hudserver.services.server import Server
from hudserver.web.application import create_app


def run_demo(server: Server, listener: socket.socket, announce: Callable[[], None]) -> None:
    """Serve until stopped, and then end the process."""

    def announce_once(worker: Any) -> None:
        if worker.age == 1:
            announce()

    WebServer(
        create_app(server, demo=True),
        listener.detach(),
        workers=1,
        post_worker_init=announce_once,
        # To gunicorn a hang-up means reload; here it means that the terminal was closed.
        on_reload=lambda _: os.kill(os.getpid(), signal.SIGTERM),
    ).run()
