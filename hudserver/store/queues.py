"""Taking turns at a document that a crowd is changing.

Left to themselves, all of a crowd try at once and one succeeds, so the work grows with the square of its size.
An action comes here only after a conflict. A turn saves work and guards nothing: the commit still checks every
version, so an action that cannot get its turn goes ahead without.
"""

import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from redis.exceptions import RedisClusterException, RedisError

from hudserver.store import keys
from hudserver.store.store import Store

# The longest wait behind this process's other actions. A HUD on OpenSim gives up after 30 seconds.
PATIENCE_SECONDS = 10
# The longest that another process is waited for, and that one which has died keeps its turn.
LEASE_SECONDS = 2
_POLL_SECONDS = 0.01


class _Queue:
    """The actions in this process that have found one document changed, and are not yet done."""

    def __init__(self) -> None:
        self.length = 0
        self.turn = threading.RLock()
        # Whether one of them was overtaken in its turn, which suggests that other processes have a queue too.
        self.overtaken = False


_queues: dict[str, _Queue] = {}
_counting = threading.Lock()


class Place:
    """One action's place in the queues, from its first conflict until it leaves."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._joined: dict[str, _Queue] = {}
        self._turn_at = ""
        self._leased = False
        self._held = ExitStack()

    def wait(self, changed: Sequence[str]) -> None:
        """Returns when it is time to try again. `changed` has the keys that the last try found changed."""
        if not changed:
            return
        if self._turn_at in changed:
            self._joined[self._turn_at].overtaken = True
        self._join(changed)
        # One turn at a time, so that no two actions can wait for each other.
        busiest = max(self._joined, key=lambda key: (self._joined[key].length, key == self._turn_at, key))
        queue, waited = self._joined[busiest], False
        if busiest != self._turn_at:
            self._held.close()
            self._turn_at, self._leased = busiest, False
            waited = self._take_turn(queue)
        if queue.overtaken and not self._leased:
            self._leased = waited = True
            self._take_lease(busiest)
        if waited:
            for key in self._joined:
                self._store.forget(key)

    def leave(self) -> None:
        self._held.close()
        with _counting:
            for key, queue in self._joined.items():
                queue.length -= 1
                if not queue.length:
                    del _queues[key]

    def _join(self, changed: Sequence[str]) -> None:
        with _counting:
            for key in set(changed) - self._joined.keys():
                self._joined[key] = _queues.setdefault(key, _Queue())
                self._joined[key].length += 1

    def _take_turn(self, queue: _Queue) -> bool:
        """Whether it had to wait."""
        at_once = queue.turn.acquire(blocking=False)
        if at_once or queue.turn.acquire(timeout=PATIENCE_SECONDS):
            self._held.callback(queue.turn.release)
        return not at_once

    def _take_lease(self, key: str) -> None:
        """The turn among processes, for which only the first of each one's queue asks."""
        lease = self._store.client.lock(
            keys.TURN + key, timeout=LEASE_SECONDS, sleep=_POLL_SECONDS, blocking_timeout=LEASE_SECONDS
        )

        def release() -> None:
            # The action may have been committed, and must not now be reported as failed.
            with suppress(RedisError, RedisClusterException):
                lease.release()

        with suppress(RedisError, RedisClusterException):
            if lease.acquire():
                self._held.callback(release)
