"""The features' background processes as children of `serve`. Each runs only while a community needs it."""

import logging
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import hudserver
from hudserver.errors import StoreAway
from hudserver.loader import features_with
from hudserver.runtime.child import Child
from hudserver.services.background import communities_needing
from hudserver.store.store import Store

log = logging.getLogger(__name__)

LOOK_SECONDS = 5
STOP_GRACE_SECONDS = 12


class BackgroundProcesses:
    def __init__(self, store: Store, redis_url: str) -> None:
        self._store = store
        self._redis_url = redis_url
        self._features = features_with("background")
        self._children: dict[str, Child] = {}
        self._next_look = 0.0

    def tend(self) -> None:
        """Starts those that are needed. One that is no longer needed ends by itself."""
        if time.monotonic() < self._next_look:
            return
        for feature in self._features:
            child = self._children.get(feature)
            if child and child.is_running():
                continue
            if child:
                self._children.pop(feature).stop()
            with suppress(StoreAway):
                if communities_needing(self._store, feature):
                    self._start(feature)
        self._next_look = time.monotonic() + LOOK_SECONDS

    def close(self) -> None:
        for child in self._children.values():
            child.stop()

    def _start(self, feature: str) -> None:
        log.info("Starting the background process for %s.", feature)
        try:
            self._children[feature] = Child(
                [sys.executable, "-m", "hudserver.runtime.background", feature],
                grace_seconds=STOP_GRACE_SECONDS,
                # `-m` imports from the working folder first, which must give this very package.
                cwd=Path(hudserver.__file__).parent.parent,
                env={**os.environ, "HUDSERVER_REDIS_URL": self._redis_url},
            )
        except OSError as error:
            # Play must go on without it.
            log.error("The background process for %s could not start: %s", feature, error.strerror)
