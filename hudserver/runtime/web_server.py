"""gunicorn, set up for many small requests from slow and distant clients.

`serve` runs this module as a process of its own, naming the listening socket that it hands down.
"""

import gc
import logging
import sys
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from hudserver.app import build_server, connect
from hudserver.config import load_config
from hudserver.runtime.logs import start_logging
from hudserver.runtime.pacing import PacedPages
from hudserver.runtime.worker import CarefulArbiter
from hudserver.web.application import create_app
from hudserver.web.counters import Counters
from hudserver.web.observing import FaultCounter

GRACE_SECONDS = 5


class _SharedLog(Logger):  # type: ignore[misc]
    """Sends gunicorn's lines to the process's own log."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.setLevel(logging.NOTSET)
        self.error_log.propagate = True


_SETTINGS = {
    "worker_class": "hudserver.runtime.worker.BoundedWorker",
    # Threads are made only when all others are busy, so the spare ones cost nothing until clients stall.
    "threads": 256,
    "worker_connections": 700,
    "timeout": 20,
    "keepalive": 5,
    "graceful_timeout": GRACE_SECONDS,
    "logger_class": _SharedLog,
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

    def run(self) -> None:
        CarefulArbiter(self).run()


def counting(counters: Counters) -> dict[str, Any]:
    """gunicorn's settings that give each worker a row of `counters` which no living worker has."""

    def choose_row(arbiter: Any, worker: Any) -> None:
        taken = {each.counters_row for each in arbiter.WORKERS.values()}
        worker.counters_row = min(set(range(counters.rows)) - taken, default=0)

    def use_row(_arbiter: Any, worker: Any) -> None:
        counters.use_row(worker.counters_row)
        logging.getLogger().addHandler(FaultCounter(counters))

    return {"pre_fork": choose_row, "post_fork": use_row}


def _main(listener_fd: int) -> None:
    config = load_config()
    start_logging(config)
    # While gunicorn reloads, the old workers and the new run side by side.
    counters = Counters(rows=2 * config.workers)
    assert config.redis_url, "serve always names the store"
    server = build_server(config, connect(config.redis_url))
    app = create_app(server, counters=counters, metrics_token=config.metrics_token)
    app.wsgi_app = PacedPages(app.wsgi_app)  # type: ignore[method-assign]
    # What has been loaded so far is never garbage. Left alone, it also stays shared between the workers.
    gc.freeze()
    gc.set_threshold(10_000)
    # A roll waits this long for a thread that is drawing a page, and it does so several times.
    sys.setswitchinterval(0.001)
    WebServer(app, listener_fd, workers=config.workers, **counting(counters)).run()


if __name__ == "__main__":
    _main(int(sys.argv[1]))
