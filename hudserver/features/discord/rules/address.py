"""Reading a webhook's address. Only its id and token are kept, so nothing typed can choose the host."""

import re

import msgspec

from hudserver.errors import Refusal
from hudserver.text import one_line

HOST = "discord.com"
LONGEST = 400

_START = re.compile(r"(?ai:(?:https://)?(?:(?:www|ptb|canary)\.)?discord(?:app)?\.com)(?=/|$)")
_PATH = re.compile(
    r"(?ai:/api(?:/v[0-9]{1,2})?/webhooks)/([0-9]{15,22})/([A-Za-z0-9_-]{40,200})/?(?:\?(.*))?"
)
_OPTION = re.compile("thread_id=([0-9]{15,22})|wait=(?:true|false)")
_HOW = (
    "In Discord, open the channel's settings, then Integrations, then Webhooks, and choose Copy Webhook URL."
)


class Address(msgspec.Struct, frozen=True):
    id: str
    token: str
    thread: str = ""

    @property
    def path(self) -> str:
        """Without `wait`, Discord can answer that all is well and then drop the message."""
        thread = f"&thread_id={self.thread}" if self.thread else ""
        return f"/api/v10/webhooks/{self.id}/{self.token}?wait=true{thread}"

    @property
    def shown(self) -> str:
        """Enough to tell two webhooks apart, and none of the token."""
        return f"https://{HOST}/api/webhooks/{self.id}/…"

    def __repr__(self) -> str:
        return f"Address({self.shown})"


def read_address(typed: str) -> Address:
    """A refusal never repeats what was typed, which may be a real address with one slip in it."""
    if len(typed) > LONGEST:
        raise _refusal(f"A webhook's address has at most {LONGEST} characters.")
    text = one_line(typed).strip("<>\"'“” ")
    start = _START.match(text)
    if start is None:
        raise _refusal(f"A webhook's address starts with https://{HOST}/api/webhooks/.")
    path = _PATH.fullmatch(text, start.end())
    if path is None:
        raise _refusal("That is an address at Discord, but not the whole address of a webhook.")
    thread = ""
    for option in path[3].split("&") if path[3] else ():
        found = _OPTION.fullmatch(option)
        if found is None:
            raise _refusal("Only ?thread_id= and a thread's number can follow a webhook's address.")
        thread = found[1] or thread
    return Address(path[1], path[2], thread)


def _refusal(cause: str) -> Refusal:
    return Refusal(f"{cause} {_HOW}", field="address")
