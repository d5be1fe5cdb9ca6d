"""A client that resends as the HUD does, only sooner, and records how every attempt ended.

client = ResendingClient(service.port)        # or several servers' ports, which it takes in turn
status, reply = client.deliver(*signed(secret, avatar, "roll", time.time()))
client.statuses()                             # Counter({200: 1, 429: 2, DROPPED: 1})

Threads may share one. tests/faults/traffic.py plays awards and transfers through it and checks the books.
"""

import http.client
import itertools
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager
from typing import NamedTuple

from tests.processes import PATIENCE_SECONDS, wait_until

# These stand in for a status where no whole reply came.
UNREACHABLE, DROPPED, CUT = "unreachable", "dropped", "cut"
PAUSE_SECONDS = 0.05


class Attempt(NamedTuple):
    """Times are `time.monotonic()`."""

    body: bytes
    status: int | str
    reply: bytes
    began: float
    ended: float

    @property
    def is_final(self):
        return isinstance(self.status, int) and self.status != 429 and self.status < 500


class ResendingClient:
    def __init__(self, *ports, community="main"):
        self.attempts = []
        self._ports = itertools.cycle(ports)
        self._path = f"/hud/v1/{community}"
        self._gate = threading.Lock()
        self._in_flight = set()

    def deliver(self, body, headers):
        """(status, reply) of the first attempt that a HUD would not repeat."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (attempt := self.attempt(body, headers)).is_final:
            assert time.monotonic() < deadline, f"Gave up resending after {attempt}."
            time.sleep(PAUSE_SECONDS)
        return attempt.status, attempt.reply

    def attempt(self, body, headers):
        """Sends once."""
        with self._gate:
            self._in_flight.add(threading.get_ident())
            port = next(self._ports)
        try:
            began = time.monotonic()
            attempt = Attempt(body, *self._post(port, body, headers), began, time.monotonic())
            self.attempts.append(attempt)
            return attempt
        finally:
            self._in_flight.remove(threading.get_ident())

    def statuses(self):
        return Counter(each.status for each in self.attempts.copy())

    def failed_across(self, moment):
        """The attempts that were on their way at this moment, and had to be repeated."""
        return [
            each
            for each in self.attempts.copy()
            if each.began < moment < each.ended and not each.is_final and each.status != UNREACHABLE
        ]

    @contextmanager
    def held(self):
        """Starts no attempt meanwhile, so that a test can see the store between a failure and its resend."""
        with self._gate:
            yield

    def wait_until_quiet(self):
        wait_until(lambda: not self._in_flight, "the attempts in flight to end")

    def _post(self, port, body, headers):
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)) as connection:
            try:
                connection.connect()
            except OSError:
                return UNREACHABLE, b""
            try:
                connection.request("POST", self._path, body, headers)
                response = connection.getresponse()
            except (OSError, http.client.HTTPException):
                return DROPPED, b""
            try:
                reply = response.read()
            except (OSError, http.client.HTTPException):
                reply = b""
        # A 5xx counts against a script whatever its body holds.
        is_whole = reply.split(b"\n")[-1] == b"end"
        return response.status if is_whole or response.status >= 500 else CUT, reply
