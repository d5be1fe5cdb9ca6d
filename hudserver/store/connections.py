"""Connections that are kept in hand while the server is busy.

Taking one from redis-py's pool costs about as much as a roll does, mostly to check that it is still open.
"""

import os
import time
from collections import deque
from contextlib import suppress
from typing import Any

import hiredis
import redis

# However busy it is, a connection goes back to the pool this often. The pool checks that it is open and,
# under Sentinel, that it still leads to the master.
_FRESH_SECONDS = 0.25


class HeldConnections:
    def __init__(self, pool: redis.ConnectionPool) -> None:
        self._pool = pool
        self._idle: deque[tuple[Any, float, int]] = deque()

    def execute_command(self, *command: str | bytes | int) -> Any:
        """The reply as Redis gives it, without redis-py's conversions."""
        connection, fresh_until = self._take()
        try:
            connection.send_packed_command([hiredis.pack_command(command)])  # type: ignore[arg-type]
            reply = connection.read_response()
        except BaseException as error:
            if isinstance(error, redis.ReadOnlyError):
                # A demoted master. Connecting afresh finds whichever Redis has taken over its address.
                connection.disconnect()
            self._pool.release(connection)
            raise
        self._idle.append((connection, fresh_until, os.getpid()))
        return reply

    def _take(self) -> tuple[Any, float]:
        now, pid = time.monotonic(), os.getpid()
        with suppress(IndexError):
            while True:
                connection, fresh_until, owner = self._idle.pop()
                if now < fresh_until and owner == pid:
                    return connection, fresh_until
                self._pool.release(connection)
        return self._pool.get_connection(), now + _FRESH_SECONDS
