"""Going through keys and hashes a batch at a time, so that play carries on meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager

from redis.exceptions import RedisClusterException, RedisError

from hudserver.errors import StoreAway
from hudserver.store.store import Store

_BATCH = 1000


def names_under(store: Store, prefix: str) -> Iterator[str]:
    """What follows `prefix` in each key that has it. One may come twice."""
    with _reaching():
        for key in store.client.scan_iter(match=f"{prefix}*", count=_BATCH):
            yield key.decode().removeprefix(prefix)


def fields_of(store: Store, key: str) -> Iterator[tuple[bytes, bytes]]:
    with _reaching():
        yield from store.client.hscan_iter(key, count=_BATCH)


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (RedisError, RedisClusterException) as error:
        raise StoreAway(f"The store is not available: {error}") from error
