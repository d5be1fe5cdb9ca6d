"""The addresses of a Redis Cluster and of a Redis behind Sentinel.

A refusal repeats no part of the address: a password with a stray / or @ in it can end up in any of them.
"""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from hudserver.errors import Refusal

CLUSTER_SCHEMES = ("redis+cluster://", "rediss+cluster://")
SENTINEL_SCHEMES = ("redis+sentinel://", "rediss+sentinel://")

_HOST = re.compile(r"(?:\[([0-9A-Fa-f:.]+)\]|([\w.-]+))(?::([0-9]{1,5}))?", re.ASCII)
_SERVICE = re.compile(r"([\w.-]+)(?:/([0-9]{1,5}))?", re.ASCII)
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_SENTINEL_SIGN_IN = ("sentinel_username", "sentinel_password")


@dataclass(frozen=True)
class Address:
    """`service` is None for a cluster. The dictionaries are options for redis-py."""

    hosts: list[tuple[str, int]]
    service: str | None
    database: int
    wait_replicas: int
    tls: dict[str, str | bool]
    sign_in: dict[str, str | None] = field(repr=False)
    sentinel_sign_in: dict[str, str | None] = field(repr=False)


def parse_address(url: str) -> Address:
    sentinel, secure = url.startswith(SENTINEL_SCHEMES), url.startswith("rediss")
    rest, _, query = url.partition("://")[2].partition("?")
    authority, _, path = rest.partition("/")
    user, _, hosts = authority.rpartition("@")
    if "@" in path or ("@" in query and not user and "sentinel_password=" not in query):
        raise _refusal("has a / or ? in its password. Write those as %2F and %3F")
    username, colon, password = user.partition(":")
    if user and not colon:
        raise _refusal("needs a colon before its password, as in :PASSWORD@HOST or USER:PASSWORD@HOST")
    service, database = _service(path.rstrip("/"), sentinel)
    known = ("wait_replicas", *(_SENTINEL_SIGN_IN if sentinel else ()), *(_TLS_FILES if secure else ()))
    options = _options(query, known)
    if not re.fullmatch("[0-9]", options.get("wait_replicas", "0")):
        raise _refusal("must give wait_replicas as a number from 0 to 9")
    tls_files = {name: options[name] for name in _TLS_FILES if name in options}
    return Address(
        hosts=[_host(each.strip(), 26379 if sentinel else 6379) for each in hosts.rstrip(",").split(",")],
        service=service,
        database=database,
        wait_replicas=int(options.get("wait_replicas", 0)),
        tls={"ssl": True, **tls_files} if secure else {},
        sign_in={"username": unquote(username) or None, "password": unquote(password) or None},
        sentinel_sign_in={name.removeprefix("sentinel_"): options.get(name) for name in _SENTINEL_SIGN_IN},
    )


def _host(text: str, usual_port: int) -> tuple[str, int]:
    found = _HOST.fullmatch(text)
    if not found or not 0 < int(found[3] or usual_port) < 65536:
        raise _refusal("must list its hosts as HOST:PORT,HOST:PORT, with ports from 1 to 65535")
    return found[1] or found[2], int(found[3] or usual_port)


def _service(path: str, sentinel: bool) -> tuple[str | None, int]:
    if not sentinel:
        if path not in ("", "0"):
            raise _refusal("must have no path after its hosts, since a cluster has only database 0")
        return None, 0
    found = _SERVICE.fullmatch(path)
    if not found:
        raise _refusal("must give the name that Sentinel knows the master by, as in HOST:PORT/NAME")
    return found[1], int(found[2] or 0)


def _options(query: str, known: tuple[str, ...]) -> dict[str, str]:
    # Not parse_qsl, which would turn a + in a password into a space.
    pairs = [each.partition("=") for each in query.split("&") if each]
    options = {name.lower(): unquote(value) for name, _, value in pairs}
    if len(options) < len(pairs) or not set(options) <= set(known):
        raise _refusal(f"has an unknown or repeated option. This kind of address takes {', '.join(known)}")
    return options


def _refusal(fault: str) -> Refusal:
    return Refusal(f"HUDSERVER_REDIS_URL {fault}.", field="HUDSERVER_REDIS_URL")
