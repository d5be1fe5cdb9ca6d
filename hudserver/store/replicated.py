"""Clients for a Redis whose master can change. Neither touches the network until it is first used."""

import time
from contextlib import suppress
from typing import Any

import redis
from redis.cluster import ClusterNode
from redis.exceptions import RedisClusterException
from redis.sentinel import MasterNotFoundError, Sentinel, SentinelConnectionPool

from hudserver.store.addresses import Address

MASTER_CHECK_SECONDS = 1


class ClusterClient(redis.RedisCluster):
    """Stands in for redis-py's cluster client, which cannot be made while the cluster is away.

    With no retries that client still follows MOVED, ASK and TRYAGAIN, which all mean that nothing was run.
    """

    def __init__(self, address: Address, **options: Any) -> None:
        self.wait_replicas = address.wait_replicas
        self._hosts = address.hosts
        self._options = {**options, **address.tls, **address.sign_in}
        self._opened: Any = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cluster(), name)

    def execute_command(self, *command: Any, **options: Any) -> Any:
        try:
            return self._cluster().execute_command(*command, **options)
        except RedisClusterException as error:
            raise redis.ConnectionError(str(error)) from error

    def pool_for(self, key: str) -> redis.ConnectionPool:
        """Connections to the master that has this key now."""
        # A harmless read lets redis-py follow any move or failover first.
        self.execute_command("EXISTS", key)
        cluster = self._cluster()
        pool: redis.ConnectionPool = cluster.get_redis_connection(
            cluster.get_node_from_key(key)
        ).connection_pool
        return pool

    def close(self) -> None:
        if self._opened is not None:
            self._opened.close()

    def _cluster(self) -> Any:
        # No lock: while the cluster is away, threads would queue up to wait out each other's timeouts.
        if self._opened is None:
            nodes = [ClusterNode(host, port) for host, port in self._hosts]  # type: ignore[no-untyped-call]
            try:
                self._opened = redis.RedisCluster(
                    startup_nodes=nodes, require_full_coverage=False, **self._options
                )
            except RedisClusterException as error:
                raise redis.ConnectionError(str(error)) from error
        return self._opened


class SentinelClient(redis.Redis):
    def __init__(self, address: Address, *, max_connections: int, **options: Any) -> None:
        options |= address.tls
        sentinels = _Sentinels(address.hosts, sentinel_kwargs=options | address.sentinel_sign_in)
        pool = _MasterPool(  # type: ignore[no-untyped-call]
            address.service,
            sentinels,
            db=address.database,
            max_connections=max_connections,
            **options,
            **address.sign_in,
        )
        super().__init__(connection_pool=pool)
        self.auto_close_connection_pool = True
        self.wait_replicas = address.wait_replicas


class _Sentinels(Sentinel):
    def discover_master(self, service_name: str) -> Any:
        try:
            return super().discover_master(service_name)
        except MasterNotFoundError as error:
            # redis-py's own message lists each connection's settings.
            cause = "Either none can be reached, the name is wrong, or a failover is under way."
            if "Authentication" in str(error):
                cause = "A Sentinel refused the sign-in: check sentinel_password."
            raise MasterNotFoundError(f"No Sentinel names a working master. {cause}") from None


class _MasterPool(SentinelConnectionPool):
    """Keeps asking who the master is. One that was replaced while alive goes on taking writes, and loses them."""

    _next_check = 0.0

    def get_connection(self, *arguments: Any, **options: Any) -> Any:
        if self.master_address and time.monotonic() >= self._next_check:
            self._next_check = time.monotonic() + MASTER_CHECK_SECONDS
            # Play goes on while only the Sentinels are away.
            with suppress(MasterNotFoundError):
                self.get_master_address()  # type: ignore[no-untyped-call]
        return super().get_connection(*arguments, **options)
