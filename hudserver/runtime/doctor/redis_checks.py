"""Whether each Redis that takes writes will keep them. Nearly all is read from INFO, which providers allow."""

import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import redis

from hudserver import program
from hudserver.runtime.doctor import Finding, megabytes
from hudserver.text import counted, duration

FULL_SHARE = 0.85
MOST_SKEW_SECONDS = 10

_WHERE = "in its configuration file or your provider's settings"


def check_redis(client: redis.Redis | redis.RedisCluster, clock: Callable[[], float]) -> Iterator[Finding]:
    nodes: dict[str, Any] = {"Redis": client}
    if isinstance(client, redis.RedisCluster):
        masters = client.get_primaries()  # type: ignore[no-untyped-call]
        nodes = {f"Redis at {each.name}": client.get_redis_connection(each) for each in masters}
    for name, node in nodes.items():
        try:
            yield from _check_node(name, node, clock)
        except redis.RedisError as error:
            yield Finding("problem", f"{name} does not answer: {error}", "Start it, or mend the way to it.")


def _check_node(name: str, node: Any, clock: Callable[[], float]) -> Iterator[Finding]:
    info = _if_allowed(node.info) or {}
    settings = _if_allowed(lambda: node.config_get("appendfsync")) or {}
    yield _eviction(name, info)
    yield _persistence(name, info, settings.get("appendfsync"))
    yield from _damage(name, info)
    yield from _memory(name, info)
    yield _clock(name, node, clock)


def _if_allowed(ask: Callable[[], Any]) -> Any:
    try:
        return ask()
    except redis.ResponseError:
        return None


def _eviction(name: str, info: Mapping[str, Any]) -> Finding:
    fix = f"Set `maxmemory-policy noeviction` {_WHERE}."
    match info.get("maxmemory_policy"):
        case None:
            return Finding("note", f"{name} does not say whether it evicts data.", fix)
        case "noeviction":
            return Finding("ok", f"{name} never evicts data.")
        case policy:
            return Finding("problem", f"{name} evicts data when it is full ({policy}), losing it.", fix)


def _persistence(name: str, info: Mapping[str, Any], fsync: str | None) -> Finding:
    # Turning it on in the file alone makes the next start load an empty append-only file.
    fix = f"Take a backup, run `CONFIG SET appendonly yes` on it, and then set the same {_WHERE}."
    if "aof_enabled" not in info:
        return Finding("note", f"{name} does not say whether it keeps changes on disk.", fix)
    if not info["aof_enabled"]:
        lost = "a restart loses everything since its last snapshot, if it takes any"
        return Finding("problem", f"{name} does not keep each change on disk: {lost}.", fix)
    if fsync == "no":
        return Finding(
            "problem",
            f"{name} never forces changes to disk, so a power cut can lose half a minute of play.",
            f"Set `appendfsync always` or `everysec` {_WHERE}.",
        )
    return Finding("ok", f"{name} keeps each change on disk" + (f" (appendfsync {fsync})." if fsync else "."))


def _damage(name: str, info: Mapping[str, Any]) -> Iterator[Finding]:
    statuses = ("aof_last_write_status", "aof_last_bgrewrite_status", "rdb_last_bgsave_status")
    if any(info.get(status, "ok") != "ok" for status in statuses):
        yield Finding(
            "problem",
            f"{name} failed when it last wrote to its disk.",
            "Free space on that disk, and check that Redis may write to its folder. Its own log has the cause.",
        )
    if info.get("role") == "slave":
        yield Finding(
            "problem",
            f"{name} is a replica, so it is read-only.",
            "Point HUDSERVER_REDIS_URL at the primary.",
        )
    if evicted := info.get("evicted_keys"):
        yield Finding(
            "problem",
            f"{name} has evicted {counted(evicted, 'key')} since it started.",
            f"Run `{program.command('audit')}`, and restore a backup if data is gone. "
            "`CONFIG RESETSTAT` clears the count.",
        )


def _memory(name: str, info: Mapping[str, Any]) -> Iterator[Finding]:
    used, limit = info.get("used_memory"), info.get("maxmemory") or info.get("total_system_memory")
    if not used or not limit:
        yield Finding("note", f"{name} does not say how much memory it has left.", "Ask your provider.")
        return
    text = f"{name} uses {megabytes(used)} of the {megabytes(limit)} of memory that it can have."
    if used < limit * FULL_SHARE:
        yield Finding("ok", text)
    else:
        fix = "Raise `maxmemory`, add memory, or keep rolls for less time (the setting `roll_days`)."
        yield Finding("problem", f"{text} When it is full, play stops.", fix)


def _clock(name: str, node: Any, clock: Callable[[], float]) -> Finding:
    fix = "Turn on time synchronisation on both machines: `sudo timedatectl set-ntp true`."
    started = time.monotonic()
    theirs = _if_allowed(node.time)
    if theirs is None:
        return Finding("note", f"{name} does not tell the time, so the clocks were not compared.", fix)
    skew_seconds = abs(theirs[0] - clock()) - (time.monotonic() - started)
    if skew_seconds > MOST_SKEW_SECONDS:
        apart = duration(round(skew_seconds))
        return Finding("problem", f"The clocks of this machine and of {name} are about {apart} apart.", fix)
    return Finding("ok", f"The clocks of this machine and of {name} agree.")
