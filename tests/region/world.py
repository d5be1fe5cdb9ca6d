"""The region itself: its clock, who is in it, and how far chat carries."""

import contextlib
import heapq
import itertools
import math
import time
import uuid
from dataclasses import dataclass

from tests.region.avatar import Avatar
from tests.region.limits import SECOND_LIFE
from tests.region.memory import MOST_BYTES
from tests.region.network import over_socket

RANGE_METRES = {"whisper": 10, "say": 20, "shout": 100}
# Longer than a HUD holds back a sync, so that the effect of a nudge shows by the end of an action.
QUIET_SECONDS = 3.5
MAX_SETTLE_SECONDS = 60


@dataclass(frozen=True)
class Chat:
    speaker: object
    kind: str
    channel: int
    text: str
    to: str | None
    name: str

    @property
    def shown(self):
        """The line as a viewer shows it."""
        if self.text.startswith(("/me ", "/me'")):
            return (self.name + self.text[3:]).strip()
        return f"{self.name}: {self.text}"


class Region:
    def __init__(self, platform=SECOND_LIFE, transport=over_socket, start_unix=None, unix_time=None):
        self.platform, self.transport = platform, transport
        start_unix = time.time() if start_unix is None else start_unix
        self.unix_time = unix_time or (lambda: start_unix + self.now_seconds)
        self.now_seconds = 0.0
        self.avatars, self.things, self.said, self.requests = {}, [], [], []
        self.outage = None
        # What llHTTPRequest returns next instead of sending: NULL_KEY if throttled, "" for a barred URL.
        self.refused_handles = []
        self.name = "Test Region"
        self.most_script_bytes = MOST_BYTES
        self.scripts_allowed = True
        self.allows_experience = False
        self.measure_every_call = False
        self._faults, self._agenda = [], []
        self._order = itertools.count()
        self._busy_until_seconds = 0.0
        self._hurried = False

    def new_key(self):
        return str(uuid.uuid4())

    def avatar(self, name, position=(128, 128, 20), key=None):
        avatar = Avatar(self, name, position, key or self.new_key())
        self.avatars[avatar.key] = avatar
        return avatar

    def after(self, seconds, action, *arguments):
        heapq.heappush(self._agenda, (self.now_seconds + seconds, next(self._order), action, arguments))

    def run(self, seconds):
        self._run_until(self.now_seconds + seconds)

    def _run_until(self, end_seconds):
        while self._agenda and self._agenda[0][0] <= end_seconds:
            self.now_seconds, _, action, arguments = heapq.heappop(self._agenda)
            action(*arguments)
        self.now_seconds = end_seconds

    def stir(self, seconds=0):
        """Note that something is going on, so that `settle` waits for what follows from it."""
        self._busy_until_seconds = max(self._busy_until_seconds, self.now_seconds + seconds + QUIET_SECONDS)

    def settle(self):
        self.run(0)
        if self._hurried:
            return
        self.stir()
        limit_seconds = self.now_seconds + MAX_SETTLE_SECONDS
        while self.now_seconds < (end_seconds := min(self._busy_until_seconds, limit_seconds)):
            self._run_until(end_seconds)

    @contextlib.contextmanager
    def at_once(self):
        before, self._hurried = self._hurried, True
        try:
            yield
        finally:
            self._hurried = before

    def inject(self, *faults):
        self._faults += faults

    def deliver(self, request):
        self.requests.append(request)
        self.stir()
        fault = self._faults.pop(0) if self._faults else self.outage
        return fault(request, self.transport) if fault else self.transport(request)

    def carry(self, speaker, kind, channel, text, to=None):
        chat = Chat(speaker, kind, channel, text, to, speaker.name)
        self.said.append(chat)
        metres = RANGE_METRES.get(kind, math.inf)
        if channel == 0:
            for avatar in self.avatars.values():
                if to in (None, avatar.key) and math.dist(speaker.position, avatar.position) <= metres:
                    avatar.chat.append(chat)
        for thing in self.things:
            # Chat aimed at an avatar reaches their attachments, except on channel 0.
            addressed = to in (None, thing.key) or (channel != 0 and thing.point and to == thing.owner.key)
            if thing is not speaker and addressed and math.dist(speaker.position, thing.position) <= metres:
                thing.script.hear(chat)
