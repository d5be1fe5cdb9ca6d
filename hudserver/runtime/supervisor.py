"""The main process of `serve`: it starts the other processes, restarts them, and stops them in order."""

import logging
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from typing import NoReturn, Protocol

from hudserver.app import connect
from hudserver.config import Config
from hudserver.runtime import StartError
from hudserver.runtime.background_processes import BackgroundProcesses
from hudserver.runtime.listener import listen
from hudserver.runtime.opening import server_at
from hudserver.runtime.private_redis import PrivateRedis
from hudserver.runtime.signals import uninterrupted, until_stopped
from hudserver.runtime.web_process import WebProcess
from hudserver.services.server import Server
from hudserver.store.disk import DiskFull
from hudserver.store.store import Store

log = logging.getLogger(__name__)

CHECK_SECONDS = 0.1
MAX_RETRY_SECONDS = 5


class _Part(Protocol):
    def is_running(self) -> bool: ...

    def start(self) -> None: ...


def serve(config: Config, *, prepare: Callable[[Server], None], announce: Callable[[], None]) -> None:
    """Run until stopped. `prepare` is called once the store is up, `announce` once requests are answered."""
    with until_stopped(), ExitStack() as running:
        listener = running.enter_context(listen(config))
        parts: dict[str, _Part] = {}
        redis_url = config.redis_url
        if redis_url is None:
            parts["Redis"] = private = running.enter_context(PrivateRedis(config))
            private.open_for_server()
            redis_url = private.url
        with server_at(config, redis_url) as server, uninterrupted():
            prepare(server)
        store = Store(running.enter_context(connect(redis_url)))
        background = running.enter_context(closing(BackgroundProcesses(store, redis_url)))
        parts["The web server"] = web = running.enter_context(closing(WebProcess(listener, redis_url)))
        # Closed first on the way out, so that new clients are refused instead of left waiting.
        running.callback(listener.close)
        web.start()
        announce()
        _keep_running(parts, background)


def _keep_running(parts: Mapping[str, _Part], background: BackgroundProcesses) -> NoReturn:
    pause_seconds = CHECK_SECONDS
    # Why each part that is down could not be started. It is logged when it changes, not at every try.
    failures: dict[str, str] = {}
    while True:
        time.sleep(pause_seconds)
        for name, part in parts.items():
            if name in failures or not part.is_running():
                _start_again(name, part, failures)
        background.tend()
        pause_seconds = min(pause_seconds * 4, MAX_RETRY_SECONDS) if failures else CHECK_SECONDS


def _start_again(name: str, part: _Part, failures: dict[str, str]) -> None:
    if name not in failures:
        log.warning("%s stopped. Starting it again.", name)
    try:
        part.start()
    except (StartError, DiskFull) as error:
        if failures.get(name) != str(error):
            log.error("%s", error)
        failures[name] = str(error)
    else:
        if failures.pop(name, None):
            log.warning("%s is running again.", name)
