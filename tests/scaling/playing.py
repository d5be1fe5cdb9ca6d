"""What the tests of several machines share: a server in this process, and a GM at real ones."""

import time

from hudserver.errors import StoreAway
from hudserver.services.server import Server
from hudserver.store.store import Store
from tests.processes import wait_until
from tests.table import Clock, TableDice, signed

TOKEN = "test-admin-token"
MAIN = "/api/v1/communities/main"
GM = "11111111-1111-4111-8111-111111111111"
PLAYER = "22222222-2222-4222-8222-222222222222"


def server_on(client):
    return Server(Store(client), TableDice(), Clock(), admin_token=TOKEN, rate_limit=0)


def once_back(action):
    """The result of `action`, tried until the store is there."""

    def attempt():
        try:
            return [action()]
        except StoreAway:
            return None

    return wait_until(attempt, "the store to come back")[0]


def answered(table, request):
    """The reply to a HUD request, which is resent for as long as the answer is 429."""

    def attempt():
        response = table.post(*request)
        assert response.status_code in (200, 429)
        return response.status_code == 200 and response.text

    return wait_until(attempt, "an answer")


class Awards:
    """A character, and a GM who is given the role at one service and pairs at another."""

    def __init__(self, service, paired_at=None):
        self.secret = service.api("GET", MAIN)[1]["hud_secret"]
        code = service.api("PUT", f"{MAIN}/roles/{GM}", {"role": "gm"})[1]["pairing_code"]
        self.personal_key = None
        self.personal_key = self.send(paired_at or service, self.request(f"pair {code}"))[1].split()[1]
        self.character = service.api("POST", f"{MAIN}/characters", {"avatar": PLAYER, "name": "Mojo"})[1][
            "id"
        ]

    def request(self, command=f"award {PLAYER} 1 load"):
        return signed(self.secret, GM, command, time.time(), personal_key=self.personal_key)

    def send(self, service, request):
        status, body = service.request("POST", "/hud/v1/main", *request)
        return status, body.decode()

    def values(self, service):
        return service.api("GET", f"{MAIN}/characters/{self.character}")[1]["values"]
