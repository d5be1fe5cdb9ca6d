"""gunicorn, set up for many small requests from slow and distant clients.

`serve` runs this module as a process of its own, naming the listening socket that it hands down.
"""

import logging
import sys
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from hudserver.app import build_server, connect
from hudserver.config import load_config
from hudserver.web.application import create_app

GRACE_SECONDS = 5

_SETTINGS = {
    "worker_class": "hudserver.runtime.worker.BoundedWorker",
    # Threads are made only when all others are busy, so the spare ones cost nothing until clients stall.
    "threads": 256,
    "worker_connections": 700,
    "timeout": 20,
    "keepalive": 5,
    "graceful_timeout": GRACE_SECONDS,
    "loglevel": "warning",
    "proc_name": "hudserver",
    "control_socket_disable": True,
}


class WebServer(BaseApplication):  # type: ignore[misc]
    """Takes over `listener_fd`. `settings` are gunicorn's own."""

    def __init__(self, app: Flask, listener_fd: int, **settings: Any) -> None:
        self._app = app
        self._settings = {**_SETTINGS, "bind": f"fd://{listener_fd}", **settings}
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app


def _main(listener_fd: int) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    config = load_config()
    assert config.redis_url, "serve always names the store"
    app = create_app(build_server(config, connect(config.redis_url)))
    WebServer(app, listener_fd, workers=config.workers).run()


if __name__ == "__main__":
    _main(int(sys.argv[1]))
