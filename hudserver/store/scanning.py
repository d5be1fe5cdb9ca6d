"""Listing a community's keys without holding Redis up."""

from collections.abc import Callable, Iterator
from itertools import islice

from redis.exceptions import RedisClusterException, RedisError

from hudserver.errors import StoreAway
from hudserver.store.keys import Keys
from hudserver.store.store import Store

_KEYS_A_SCAN = 1000
_BATCH = 200


def key_batches(store: Store, keys: Keys, wanted: Callable[[str], bool]) -> Iterator[list[str]]:
    """Every key that exists throughout, at least once. `wanted` is given its name within the community."""
    found = (key.decode() for key in store.client.scan_iter(match=f"{keys.prefix}*", count=_KEYS_A_SCAN))
    chosen = (key for key in found if key != keys.watch() and wanted(key.removeprefix(keys.prefix)))
    try:
        while batch := list(islice(chosen, _BATCH)):
            yield batch
    except (RedisError, RedisClusterException) as error:
        raise StoreAway(f"The store is not available: {error}") from error
