"""One request to Discord, and what its answer means. It follows no redirect and uses no proxy."""

import http.client
import json
import math
import ssl
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any, Literal

from hudserver.features.discord.rules.address import Address

LONGEST_WAIT_SECONDS = 86_400
_UNSTATED_WAIT_SECONDS = 60
_MOST_ANSWER_BYTES = 65_536
_SUPPRESS_EMBEDS = 4
_HEADERS = {"Content-Type": "application/json", "User-Agent": "DiscordBot (hudserver, 1)"}

Connect = Callable[[], http.client.HTTPConnection]


@dataclass(frozen=True)
class Answer:
    """`problem` is in our own words, since an error's text or Discord's could repeat the address."""

    outcome: Literal["sent", "limited", "failed", "rejected", "gone"]
    problem: str = ""
    wait_seconds: int = 0
    # Whether the wait is for every webhook that this machine posts to.
    for_all: bool = False


def post(connect: Connect, address: Address, content: str) -> Answer:
    message = {"content": content, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
    try:
        with closing(connect()) as connection:
            connection.request("POST", address.path, json.dumps(message).encode(), _HEADERS)
            with connection.getresponse() as response:
                return _answer(response)
    except TimeoutError:
        return Answer("failed", "Discord did not answer in time.")
    except ssl.SSLCertVerificationError:
        return Answer("failed", "Discord's certificate could not be checked on this server.")
    except (OSError, http.client.HTTPException):
        return Answer("failed", "Discord could not be reached.")


def _answer(response: http.client.HTTPResponse) -> Answer:
    status, header = response.status, response.headers.get
    if status == 429:
        body = _body(response)
        wait = _seconds(body.get("retry_after")) or _seconds(header("Retry-After")) or _UNSTATED_WAIT_SECONDS
        # One with no JSON is a block on this machine's address.
        return Answer(
            "limited", "Discord has asked for a pause.", wait, not body or body.get("global") is True
        )
    wait = _seconds(header("X-RateLimit-Reset-After")) if header("X-RateLimit-Remaining") == "0" else 0
    if 200 <= status < 300:
        return Answer("sent", wait_seconds=wait)
    if status in (401, 404):
        return Answer("gone", f"Discord no longer knows this webhook (status {status}).")
    if status == 400:
        return Answer("rejected", "Discord refused a message (status 400).", wait)
    return Answer("failed", f"Discord answered with status {status}.", wait)


def _body(response: http.client.HTTPResponse) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(body := json.loads(response.read(_MOST_ANSWER_BYTES)), dict):
            return body
    return {}


def _seconds(stated: Any) -> int:
    """Rounded up. 0 for anything that is not a length of time."""
    try:
        return min(max(math.ceil(float(stated)), 0), LONGEST_WAIT_SECONDS)
    except (TypeError, ValueError, OverflowError):
        return 0
