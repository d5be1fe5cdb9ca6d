"""Opening the configured store, for a server or for a single command."""

from collections.abc import Iterator
from contextlib import contextmanager

import redis

from hudserver.app import build_server, connect
from hudserver.config import Config
from hudserver.runtime import StartError
from hudserver.runtime.private_redis import PrivateRedis
from hudserver.runtime.redaction import redactor
from hudserver.services.server import Server


@contextmanager
def open_server(config: Config) -> Iterator[Server]:
    """The same store as `serve` uses, whether or not that is running."""
    if config.redis_url:
        with server_at(config, config.redis_url) as server:
            yield server
        return
    with PrivateRedis(config) as private:
        private.open_for_command()
        with server_at(config, private.url) as server:
            yield server


@contextmanager
def server_at(config: Config, redis_url: str) -> Iterator[Server]:
    with connect(redis_url) as client:
        try:
            client.dbsize()
        except (redis.RedisError, TypeError) as error:  # TypeError: an unknown option in the address
            which = "The Redis in HUDSERVER_REDIS_URL" if config.redis_url else "The private Redis"
            raise StartError(f"{which} cannot be used: {redactor(config)(str(error))}") from None
        yield build_server(config, client)
