"""The limit on wrong tokens, sign-in links and pairing codes.

Nothing sleeps, so a flood holds no thread. Past the limit a short guess is refused without being looked at, since
letting a right one through would still tell the guesser which one it was. A long guess is always looked at: nobody
finds a long secret by trying, and so its owner gets in even from an address that a stranger shares.
"""

import ipaddress
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import msgspec

from hudserver.errors import Refusal, StoreAway
from hudserver.services.codes import digest
from hudserver.services.server import Server
from hudserver.store.documents import Kind
from hudserver.store.keys import SITE
from hudserver.store.transaction import Conflict, Transaction
from hudserver.text import counted

T = TypeVar("T")

MOST_WRONG = 20
WINDOW_SECONDS = 60
LONG_SECRET = 20
# One home or server is given a whole network of this size.
_IPV6_PREFIX = 64

log = logging.getLogger(__name__)


class TooManyGuesses(Refusal):
    def __init__(self, what: str, wait_seconds: int) -> None:
        super().__init__(
            f"Too many wrong {what}s were tried. Try again in {counted(wait_seconds, 'second')}."
        )
        self.wait_seconds = wait_seconds


@dataclass(frozen=True)
class Guess:
    """`text` is exactly what will be compared, so that padding cannot make a short guess count as long.

    Guesses share a count when all their other fields are the same.
    """

    what: str
    text: str
    address: str
    avatar: str = ""
    # Tells the secret that is being guessed from the one that replaces it.
    issue: str = ""

    @property
    def is_long(self) -> bool:
        return len(self.text) >= LONG_SECRET


class _Count(msgspec.Struct):
    since: int
    # Digests. The same mistake again, as from a program with an old token, is not a new guess.
    wrong: list[str] = []


COUNT = Kind("wrong_guesses", _Count, ttl_seconds=WINDOW_SECONDS)


def judge(tx: Transaction, now: int, guess: Guess, find: Callable[[], T | None]) -> T | None:
    """What `find` gives, which is None for a wrong guess. The caller commits before it tells anyone."""
    if guess.is_long and (found := find()) is not None:
        return found
    network = _network(guess.address)
    count_id = digest(f"{guess.what} {network} {guess.avatar} {guess.issue}")
    count = tx.get(COUNT, count_id)
    # Either way, so that a clock that is put back does not lengthen the wait.
    if count is None or abs(now - count.since) >= WINDOW_SECONDS:
        count = _Count(now)
    tried = digest(f"{count_id} {guess.text}")
    if tried in count.wrong:
        return find()
    if len(count.wrong) >= MOST_WRONG:
        fields = {"address": network} | ({"avatar": guess.avatar} if guess.avatar else {})
        log.warning("Too many wrong %ss", guess.what, extra={"fields": fields})
        raise TooManyGuesses(guess.what, count.since + WINDOW_SECONDS - now)
    if not guess.is_long and (found := find()) is not None:
        return found
    tx.put_even_if_refused(COUNT, count_id, _Count(count.since, [*count.wrong, tried]))
    return None


def judge_token(server: Server, token: str, address: str, find: Callable[[], T | None]) -> T | None:
    """Every place that takes a token shares one count, since the admin token opens them all."""
    guess, look = Guess("token", token, address), cache(find)
    if guess.is_long and (found := look()) is not None:
        return found
    while True:
        tx = Transaction(server.store, SITE)
        try:
            found = judge(tx, int(server.clock()), guess, look)
            tx.commit()
            return found
        except Conflict:
            continue
        except StoreAway:
            # The operator needs the metrics most when the store is in trouble, and nothing can be counted then.
            return look()


def _network(address: str) -> str:
    """Also keeps whatever else a header may have held out of the log."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), _IPV6_PREFIX), strict=False))
