"""Which communities have keys, and one's keys in batches that one script can take."""

from collections.abc import Callable, Iterator
from itertools import islice

from hudserver.store.keys import COMMUNITY_START, Keys
from hudserver.store.store import Store
from hudserver.store.walking import names_under

_BATCH = 200


def key_batches(store: Store, keys: Keys, wanted: Callable[[str], bool]) -> Iterator[list[str]]:
    """Every key that exists throughout, at least once. `wanted` is given its name within the community."""
    found = (keys.prefix + name for name in names_under(store, keys.prefix) if wanted(name))
    chosen = (key for key in found if key != keys.watch())
    while batch := list(islice(chosen, _BATCH)):
        yield batch


def ids_with_keys(store: Store) -> set[str]:
    return {name.partition("}")[0] for name in names_under(store, COMMUNITY_START)}
