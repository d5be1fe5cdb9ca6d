"""gunicorn as a child of `serve`."""

import http.client
import os
import socket
import sys
import time
from contextlib import closing
from pathlib import Path

import hudserver
from hudserver.runtime import StartError
from hudserver.runtime.child import Child

START_SECONDS = 60
STOP_GRACE_SECONDS = 10

_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class WebProcess:
    def __init__(self, listener: socket.socket, redis_url: str) -> None:
        self._listener = listener
        self._redis_url = redis_url
        self._child: Child | None = None

    def is_running(self) -> bool:
        return self._child is not None and self._child.is_running()

    def start(self) -> None:
        """Start gunicorn, or start it again, and return once a worker has answered."""
        self.close()
        self._child = Child(
            [sys.executable, "-m", "hudserver.runtime.web_server", str(self._listener.fileno())],
            grace_seconds=STOP_GRACE_SECONDS,
            # `-m` imports from the working folder first, which must give this very package.
            cwd=Path(hudserver.__file__).parent.parent,
            env={**os.environ, "HUDSERVER_REDIS_URL": self._redis_url},
            pass_fds=[self._listener.fileno()],
        )
        deadline = time.monotonic() + START_SECONDS
        while not self._answers():
            if not self.is_running() or time.monotonic() > deadline:
                raise StartError("The web server could not start. Its own messages are above.")
            time.sleep(0.05)

    def close(self) -> None:
        if self._child:
            self._child.stop()

    def _answers(self) -> bool:
        host, port = self._listener.getsockname()[:2]
        with closing(http.client.HTTPConnection(_LOOPBACK_FOR.get(host, host), port, timeout=1)) as probe:
            try:
                probe.request("GET", "/healthz")
                probe.getresponse().read()
            except (OSError, http.client.HTTPException):
                return False
        return True
