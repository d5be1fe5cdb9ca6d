"""The HUDSERVER_* settings, read from the environment."""

import ipaddress
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs
from redis.connection import parse_url

from hudserver.errors import Refusal

MAX_WORKERS = 256
MAX_DEFAULT_WORKERS = 8
MAX_RATE_LIMIT = 1_000_000
MAX_PROXIES = 9
# A viewer opens links of up to 255 characters, and a page's path has to fit behind the address.
MAX_PUBLIC_URL_LENGTH = 160

_HOST_NAME = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?", re.ASCII)
_URL_PATH = re.compile(r"[\w.~%/-]*", re.ASCII)


@dataclass(frozen=True)
class Config:
    host: str = "127.0.0.1"
    port: int = 8000
    public_url: str = ""
    data_dir: Path = field(default_factory=lambda: platformdirs.user_data_path("hudserver"))
    redis_url: str | None = field(default=None, repr=False)
    fsync: str = "always"
    workers: int = min(os.cpu_count() or 1, MAX_DEFAULT_WORKERS)
    admin_token: str | None = field(default=None, repr=False)
    rate_limit: int = 60
    log_level: str = "info"
    metrics_token: str | None = field(default=None, repr=False)
    proxies: int = 0

    def __post_init__(self) -> None:
        if not self.public_url:
            object.__setattr__(self, "public_url", self.listening_url)

    @property
    def listening_url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"http://{host}:{self.port}"


def load_config(environ: Mapping[str, str] = os.environ) -> Config:
    """An empty variable counts as unset. A refusal never repeats the value, which may hold a password."""
    values = {}
    for name, read in _READERS.items():
        variable = f"HUDSERVER_{name.upper()}"
        if text := environ.get(variable, "").strip():
            try:
                values[name] = read(text)
            except _Expected as expected:
                raise Refusal(f"{variable} must be {expected}.", field=variable) from None
    return Config(**values)


class _Expected(Exception):
    """Says what the value should have been."""


def _whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", text) or not lowest <= int(text) <= highest:
            raise _Expected(f"a whole number from {lowest} to {highest}")
        return int(text)

    return read


def _is_host(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return bool(_HOST_NAME.fullmatch(text))
    return True


def _host(text: str) -> str:
    host = text.removeprefix("[").removesuffix("]")
    if not _is_host(host):
        raise _Expected("an IP address or host name alone, such as 127.0.0.1 or 0.0.0.0")
    return host


def _public_url(text: str) -> str:
    expected = _Expected(
        f"an address such as https://hud.example.org: http:// or https://, then at most "
        f"{MAX_PUBLIC_URL_LENGTH} plain ASCII characters with no space, password, ? or #"
    )
    try:
        parts = urlsplit(text)
        port = parts.port
    except ValueError:
        raise expected from None
    if (
        parts.scheme not in ("http", "https")
        or not _is_host(parts.hostname or "")
        or not _URL_PATH.fullmatch(parts.path)
        or port == 0
        or re.search(r"[\s@?#]", text)
        or len(text) > MAX_PUBLIC_URL_LENGTH
    ):
        raise expected
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def _data_dir(text: str) -> Path:
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:
        raise _Expected("a folder's path; the home folder that it starts with does not exist") from None


def _redis_url(text: str) -> str:
    if text.startswith(("redis+cluster://", "rediss+cluster://", "redis+sentinel://", "rediss+sentinel://")):
        return text
    try:
        parse_url(text)  # type: ignore[no-untyped-call]
    except ValueError:
        raise _Expected("a Redis address: redis://HOST:PORT/0, rediss://... or unix:///PATH") from None
    return text


def _fsync(text: str) -> str:
    if text.lower() not in ("always", "everysec"):
        raise _Expected("always or everysec")
    return text.lower()


def _log_level(text: str) -> str:
    level = "warning" if text.lower() == "warn" else text.lower()
    if level not in ("debug", "info", "warning", "error"):
        raise _Expected("debug, info, warning or error")
    return level


def _token(text: str) -> str:
    if not re.fullmatch(r"[!-~]{1,512}", text):
        raise _Expected("up to 512 ASCII characters with no space, so that it fits in an HTTP header")
    return text


_READERS: dict[str, Callable[[str], Any]] = {
    "host": _host,
    "port": _whole_number(1, 65535),
    "public_url": _public_url,
    "data_dir": _data_dir,
    "redis_url": _redis_url,
    "fsync": _fsync,
    "workers": _whole_number(1, MAX_WORKERS),
    "admin_token": _token,
    "metrics_token": _token,
    "log_level": _log_level,
    "rate_limit": _whole_number(0, MAX_RATE_LIMIT),
    "proxies": _whole_number(0, MAX_PROXIES),
}
