"""Wiring: the one place where the Redis client, the clock and the dice are chosen."""

import secrets
import time
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from hudserver.config import Config
from hudserver.services.server import Server
from hudserver.store.addresses import CLUSTER_SCHEMES, SENTINEL_SCHEMES, parse_address
from hudserver.store.replicated import ClusterClient, SentinelClient
from hudserver.store.store import Store

CONNECT_TIMEOUT_SECONDS = 1
REPLY_TIMEOUT_SECONDS = 3
# Above the number of threads in a worker, so that none of them is ever denied a connection.
MAX_CONNECTIONS = 512


class SystemDice:
    """Dice from the operating system's generator, whose next face nobody can work out."""

    def roll(self, sides: int) -> int:
        return secrets.randbelow(sides) + 1


def connect(redis_url: str) -> redis.Redis | redis.RedisCluster:
    """A client that fails quickly and reconnects on its next use.

    It never repeats a command: a commit whose answer was lost may have been applied.
    """
    options: dict[str, Any] = {
        "socket_connect_timeout": CONNECT_TIMEOUT_SECONDS,
        "socket_timeout": REPLY_TIMEOUT_SECONDS,
        "retry": Retry(NoBackoff(), 0),
        "max_connections": MAX_CONNECTIONS,
    }
    if redis_url.startswith(CLUSTER_SCHEMES):
        return ClusterClient(parse_address(redis_url), **options)
    if redis_url.startswith(SENTINEL_SCHEMES):
        return SentinelClient(parse_address(redis_url), **options)
    return redis.Redis.from_url(redis_url, **options)


def connect_in_memory() -> redis.Redis:
    # Imported here so that a real server's workers do not carry it.
    import fakeredis

    return fakeredis.FakeRedis(max_connections=MAX_CONNECTIONS)


def build_server(config: Config, client: redis.Redis | redis.RedisCluster) -> Server:
    return Server(
        Store(client),
        clock=time.time,
        dice=SystemDice(),
        public_url=config.public_url,
        admin_token=config.admin_token,
        rate_limit=config.rate_limit,
        proxies=config.proxies,
        data_dir=config.data_dir,
    )
