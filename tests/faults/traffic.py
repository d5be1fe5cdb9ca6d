"""Concurrent awards and transfers in a community of their own, and a check of the books afterwards.

with Traffic(service) as traffic:     # needs rate_limit=0; further servers on the same store may follow
    ...                               # break something
    traffic.wait_for_progress()
traffic.check_books()
"""

import itertools
import random
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from tests.processes import wait_until
from tests.resending import ResendingClient
from tests.table import Answer, lines_within_limits, signed

CLIENTS = 8
PLAYERS = 4
OPENING = {"prestige": 0, "pool": 100_000, "credits": 100_000}


class Action(NamedTuple):
    """`deltas` is {(character, field): delta}. The reason is unique, so the log can be searched for it."""

    avatar: str
    command: str
    reason: str
    deltas: dict


class Traffic:
    def __init__(self, service, *others):
        self.service = service
        community = f"c{uuid.uuid4().hex[:8]}"
        self.client = ResendingClient(service.port, *(each.port for each in others), community=community)
        self.sent, self.receipts = {}, {}
        self._path = f"/api/v1/communities/{community}"
        self._secret = self._ask("POST", "/api/v1/communities", id=community, ruleset="insilico")[
            "hud_secret"
        ]
        self._characters = dict(self._new_player(f"Player {letter}") for letter in "ABCDEFGH"[:PLAYERS])
        self._keys = {}
        self._gm = str(uuid.uuid4())
        code = self._ask("PUT", f"{self._path}/roles/{self._gm}", role="gm")["pairing_code"]
        self._keys[self._gm] = self._do(self._gm, f"pair {code}").last("key")[0]
        self._stopping = threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(CLIENTS)
        self._clients = [self._pool.submit(self._play, number) for number in range(CLIENTS)]
        try:
            self.wait_for_progress()
        except BaseException:
            self._stopping.set()
            raise
        return self

    def __exit__(self, *_):
        """Each client resends its last action until it is answered."""
        self._stopping.set()
        self._pool.shutdown()
        for client in self._clients:
            client.result()

    def wait_for_progress(self, actions=24):
        wanted = len(self.receipts) + actions

        def reached():
            for client in self._clients:
                if client.done():
                    client.result()
            return len(self.receipts) >= wanted

        wait_until(reached, f"{actions} more actions to be acknowledged")

    def events(self):
        found, cursor = [], ""
        while cursor is not None:
            page = self._read(f"/events?limit=200&cursor={cursor}")
            found, cursor = found + page["items"], page["next"]
        return found

    def committed_but_not_acknowledged(self):
        """Call it while the client is held."""
        self.client.wait_until_quiet()
        answered = b" ".join(each.body for each in self.client.attempts if each.status == 200).decode()
        logged = {event["reason"] for event in self.events()} & self.sent.copy().keys()
        return {reason for reason in logged if reason not in answered}

    def check_books(self):
        statuses = self.client.statuses()
        assert {each for each in statuses if isinstance(each, int)} <= {200, 429}, statuses
        assert self.receipts.keys() == self.sent.keys()

        events = self.events()
        played = [event for event in events if event["reason"] in self.sent]
        assert Counter(event["reason"] for event in played) == dict.fromkeys(self.sent, 1)
        assert {event["reason"]: event["receipt"] for event in played} == self.receipts

        expected, logged = Counter(), Counter()
        for action in self.sent.values():
            expected.update(action.deltas)
        for change in (change for event in events for change in event["changes"]):
            logged[change["character"], change["field"]] += change["delta"]
        for character in self._characters.values():
            values = self._read(f"/characters/{character}")["values"]
            for field, opening in OPENING.items():
                assert values[field] == opening + expected[character, field] == logged[character, field]

    def _play(self, number):
        chance = random.Random(number)
        for turn in itertools.count():
            if self._stopping.is_set():
                return
            action = self._choose(chance, f"client{number}turn{turn:06}")
            self.sent[action.reason] = action
            answer = self._do(action.avatar, f"{action.command} {action.reason}")
            assert answer.receipt, answer
            self.receipts[action.reason] = answer.receipt

    def _choose(self, chance, reason):
        (giver, source), (taker, target) = chance.sample(list(self._characters.items()), 2)
        amount = chance.randint(1, 9)
        gain = {(target, "prestige"): amount}
        payment = {(source, "credits"): -amount, (target, "credits"): amount}
        return chance.choice(
            [
                Action(self._gm, f"award {taker} {amount}", reason, gain),
                Action(giver, f"give {taker} {amount}", reason, gain | {(source, "pool"): -amount}),
                Action(giver, f"pay {taker} {amount} credits", reason, payment),
            ]
        )

    def _do(self, avatar, command):
        request = signed(self._secret, avatar, command, time.time(), personal_key=self._keys.get(avatar))
        status, reply = self.client.deliver(*request)
        assert status == 200, reply
        return Answer(lines_within_limits(reply))

    def _new_player(self, name):
        avatar = str(uuid.uuid4())
        return avatar, self._ask(
            "POST", f"{self._path}/characters", avatar=avatar, name=name, values=OPENING
        )["id"]

    def _ask(self, method, path, **body):
        status, answer = self.service.api(method, path, body)
        assert status in (200, 201), answer
        return answer

    def _read(self, path):
        def answered():
            status, answer = self.service.api("GET", self._path + path)
            assert status in (200, 503), answer
            return status == 200 and answer

        return wait_until(answered, path)
