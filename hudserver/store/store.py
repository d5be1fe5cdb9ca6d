"""The connection to Redis, and this process's copies of the documents that it has seen."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import redis
from redis.exceptions import NoScriptError, RedisClusterException, RedisError

from hudserver.bounded import BoundedCache
from hudserver.errors import StoreAway
from hudserver.store import keys
from hudserver.store.connections import HeldConnections
from hudserver.store.disk import DiskFull, names_full_disk
from hudserver.store.replicated import ClusterClient, SentinelClient
from hudserver.store.waiting import execute_and_wait

CACHE_BYTES = 12_000_000
# A larger document, such as a revision with a whole rules file, is seldom read and would push out many that are.
LARGEST_COPY_BYTES = 16_000
_ENTRY_OVERHEAD_BYTES = 200

Argument = str | bytes | int


class Script:
    def __init__(self, filename: str) -> None:
        self.source = Path(__file__).with_name(filename).read_text(encoding="utf-8")
        self.sha = hashlib.sha1(self.source.encode()).hexdigest()
        self.commits = filename == "commit.lua"


class Store:
    """Copies may be out of date: a commit names the versions that it read, and fails if one has moved."""

    def __init__(self, client: redis.Redis | redis.RedisCluster) -> None:
        self.client = client
        # A cluster's client has to choose the node for each command, so it holds no connection for us.
        self._held = HeldConnections(client.connection_pool) if isinstance(client, redis.Redis) else client
        self._wait_replicas = (
            client.wait_replicas if isinstance(client, ClusterClient | SentinelClient) else 0
        )
        self._copies = BoundedCache[str, bytes](CACHE_BYTES, lambda copy: len(copy) + _ENTRY_OVERHEAD_BYTES)

    def call(self, *command: Argument) -> Any:
        return _executed(self.client.execute_command, *command)

    def run(self, script: Script, names: Sequence[str], arguments: Sequence[Argument]) -> Any:
        execute: Callable[..., Any] = self._held.execute_command
        if self._wait_replicas and script.commits:
            execute = partial(self._replicated, names[0])
        try:
            return _executed(execute, "EVALSHA", script.sha, len(names), *names, *arguments)
        except NoScriptError:
            return _executed(execute, "EVAL", script.source, len(names), *names, *arguments)

    def read(self, key: str) -> bytes:
        """A document as last seen, or empty where there was none."""
        stored = self._copies.get(key)
        if stored is None:
            stored = _executed(self._held.execute_command, "GET", key) or b""
            self.remember(key, stored)
        return stored

    def which_exist(self, names: Sequence[str]) -> list[bool]:
        """For small documents, in any communities. It takes one command, except in a cluster."""
        if isinstance(self.client, redis.Redis) and names:
            return [stored is not None for stored in self.call("MGET", *names)]
        return [bool(self.call("EXISTS", name)) for name in names]

    def remember(self, key: str, stored: bytes) -> None:
        if len(stored) <= LARGEST_COPY_BYTES:
            self._copies.put(key, stored)
        else:
            self.forget(key)

    def forget(self, key: str) -> None:
        self._copies.drop(key)

    def ping(self) -> None:
        """Raises unless the store takes writes. The key never exists, so nothing is written."""
        self.call("SET", keys.PROBE, "", "XX")

    def community_ids(self) -> list[str]:
        """Every id ever claimed. One whose creation was cut short has no community behind it."""
        return sorted(name.decode() for name in self.call("SMEMBERS", keys.COMMUNITIES))

    def claim_community_id(self, community: str) -> None:
        self._write("SADD", keys.COMMUNITIES, community)

    def operator_digest(self) -> str | None:
        stored = self.call("GET", keys.OPERATOR_TOKEN)
        return stored.decode() if stored else None

    def set_operator_digest(self, digest: str, *, replace: bool) -> bool:
        return bool(self._write("SET" if replace else "SETNX", keys.OPERATOR_TOKEN, digest))

    def _write(self, verb: str, key: str, value: str) -> Any:
        if self._wait_replicas:
            return _executed(partial(self._replicated, key), verb, key, value)
        return self.call(verb, key, value)

    def _replicated(self, key: str, *command: Argument) -> Any:
        client = self.client
        pool = client.pool_for(key) if isinstance(client, ClusterClient) else client.connection_pool  # type: ignore[union-attr]
        return execute_and_wait(pool, self._wait_replicas, key, command)


def _executed(execute: Callable[..., Any], *command: Argument) -> Any:
    try:
        return execute(*command)
    except NoScriptError:
        raise
    except (RedisError, RedisClusterException) as error:
        if names_full_disk(error):
            raise DiskFull from error
        raise StoreAway(f"The store is not available: {error}") from error
