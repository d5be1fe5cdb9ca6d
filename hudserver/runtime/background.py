"""A feature's background process: it gives the feature a turn in each community that needs it, once a second."""

import logging
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from hudserver.app import build_server, connect
from hudserver.config import load_config
from hudserver.errors import StoreAway
from hudserver.loader import load_one
from hudserver.runtime.logs import start_logging
from hudserver.services.background import communities_needing
from hudserver.services.server import NoSuchCommunity
from hudserver.store.store import Store

log = logging.getLogger("hudserver.runtime.background")

PAUSE_SECONDS = 1


def run(store: Store, feature: str, turn: Callable[[str], object], stopping: Callable[[], bool]) -> None:
    """Until no community needs it, or it is stopped. A turn that has begun is finished."""
    while not stopping():
        with suppress(StoreAway):
            communities = communities_needing(store, feature)
            if not communities:
                return
            for community in communities:
                if stopping():
                    return
                _take_turn(turn, community)
        time.sleep(PAUSE_SECONDS)


def _take_turn(turn: Callable[[str], object], community: str) -> None:
    """A fault in one community, or its being restored, must not hold up the others."""
    try:
        turn(community)
    except (StoreAway, NoSuchCommunity):
        pass
    except Exception:
        log.exception("A background turn failed", extra={"fields": {"community": community}})


def _main(feature: str) -> None:
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    config = load_config()
    start_logging(config)
    assert config.redis_url, "serve always names the store"
    server = build_server(config, connect(config.redis_url))
    run(server.store, feature, load_one(feature, "background").start(server), lambda: bool(signals))


if __name__ == "__main__":
    _main(sys.argv[1])
