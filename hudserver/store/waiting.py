"""Writes that count only once replicas have them."""

from collections.abc import Sequence
from typing import Any

import redis

from hudserver.errors import StoreAway

WAIT_MILLISECONDS = 1000

# WAIT covers only what its own connection has written, and a resend that finds its stored reply writes
# nothing. This write leaves no trace, and reaches a replica after everything that the command saw.
_MARK = "redis.call('SET', KEYS[1], '') redis.call('DEL', KEYS[1])"


def execute_and_wait(
    pool: redis.ConnectionPool, replicas: int, key: str, command: Sequence[str | bytes | int]
) -> Any:
    """All on one connection, so that a new master can never vouch for what an old one was told."""
    connection: Any = pool.get_connection()
    try:
        reply = _ask(connection, *command)
        if isinstance(reply, list) and reply[:1] == [b"stale"]:
            return reply
        _ask(connection, "EVAL", _MARK, 1, _key_beside(key))
        reached = _ask(connection, "WAIT", replicas, WAIT_MILLISECONDS)
    finally:
        pool.release(connection)
    if reached < replicas:
        raise StoreAway(f"The store is not available: {reached} of {replicas} replicas confirmed in time.")
    return reply


def _ask(connection: Any, *command: str | bytes | int) -> Any:
    connection.send_command(*command)
    return connection.read_response()


def _key_beside(key: str) -> str:
    """An unused key in the same cluster slot."""
    tag = key.partition("{")[2].partition("}")[0] or key
    return f"hud:{{{tag}}}:replication-mark"
