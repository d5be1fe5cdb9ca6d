"""The connection to Redis, and this process's copies of the documents that it has seen."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import redis
from redis.exceptions import NoScriptError, RedisClusterException, RedisError

from hudserver.errors import StoreAway
from hudserver.store import keys
from hudserver.store.connections import HeldConnections

CACHE_BYTES = 4_000_000
_ENTRY_OVERHEAD_BYTES = 200

Argument = str | bytes | int


class Script:
    def __init__(self, filename: str) -> None:
        self.source = Path(__file__).with_name(filename).read_text(encoding="utf-8")
        self.sha = hashlib.sha1(self.source.encode()).hexdigest()


class Store:
    """Copies may be out of date: a commit names the versions that it read, and fails if one has moved."""

    def __init__(self, client: redis.Redis | redis.RedisCluster) -> None:
        self.client = client
        # A cluster's client has to choose the node for each command, so it holds no connection for us.
        self._scripts = HeldConnections(client.connection_pool) if isinstance(client, redis.Redis) else client
        self._copies: dict[str, bytes] = {}
        self._copied_bytes = 0

    def call(self, *command: Argument) -> Any:
        return _executed(self.client, command)

    def run(self, script: Script, names: Sequence[str], arguments: Sequence[Argument]) -> Any:
        try:
            return _executed(self._scripts, ("EVALSHA", script.sha, len(names), *names, *arguments))
        except NoScriptError:
            return _executed(self._scripts, ("EVAL", script.source, len(names), *names, *arguments))

    def read(self, key: str) -> bytes:
        """A document as last seen, or empty where there was none."""
        stored = self._copies.get(key)
        if stored is None:
            stored = self.call("GET", key) or b""
            self.remember(key, stored)
        return stored

    def remember(self, key: str, stored: bytes) -> None:
        self._copied_bytes += len(stored) + _ENTRY_OVERHEAD_BYTES
        if self._copied_bytes > CACHE_BYTES:
            self._copies = {}
            self._copied_bytes = 0
        self._copies[key] = stored

    def ping(self) -> None:
        self.call("PING")

    def community_ids(self) -> list[str]:
        """Every id ever claimed. One whose creation was cut short has no community behind it."""
        return sorted(name.decode() for name in self.call("SMEMBERS", keys.COMMUNITIES))

    def claim_community_id(self, community: str) -> None:
        self.call("SADD", keys.COMMUNITIES, community)

    def operator_digest(self) -> str | None:
        stored = self.call("GET", keys.OPERATOR_TOKEN)
        return stored.decode() if stored else None

    def set_operator_digest(self, digest: str, *, replace: bool) -> bool:
        return bool(self.call("SET" if replace else "SETNX", keys.OPERATOR_TOKEN, digest))


def _executed(client: Any, command: Sequence[Argument]) -> Any:
    try:
        return client.execute_command(*command)
    except NoScriptError:
        raise
    except (RedisError, RedisClusterException) as error:
        raise StoreAway(f"The store is not available: {error}") from error
