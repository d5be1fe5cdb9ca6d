"""One worker and the default rate limit: clients that stall or flood do not stop the others."""

import http.client
import socket
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.processes import PATIENCE_SECONDS, Service, wait_until
from tests.resending import ResendingClient
from tests.table import Answer, lines_within_limits, signed

pytestmark = pytest.mark.slow

RATE_LIMIT = 60
FLOOD_CONNECTIONS = 16


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("shares"), workers=1) as running:
        running.secret = running.hud_secret()
        yield running


def roll(service, avatar=None):
    return signed(service.secret, avatar or str(uuid.uuid4()), "roll", time.time())


def receipt_in(reply):
    return Answer(lines_within_limits(reply)).receipt


def rolls_of(service, avatar):
    _, page = service.api("GET", f"/api/v1/communities/main/events?kind=roll&actor={avatar}&limit=200")
    return sorted(event["receipt"] for event in page["items"])


def assert_others_are_served(service):
    client = ResendingClient(service.port)
    assert all(receipt_in(client.deliver(*roll(service))[1]) for _ in range(20))
    assert client.statuses() == {200: 20}


def on_the_wire(body, headers):
    fields = headers | {"Host": "127.0.0.1", "Content-Length": len(body)}
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return f"POST /hud/v1/main HTTP/1.1\r\n{head}\r\n".encode() + body


def connected(service):
    return socket.create_connection(("127.0.0.1", service.port), PATIENCE_SECONDS)


def answer_on(connection):
    with http.client.HTTPResponse(connection) as response:
        response.begin()
        return response.status, response.read()


@pytest.mark.parametrize("cut", [40, -10], ids=["in the headers", "in the body"])
def test_50_stalled_signed_requests_hold_up_nobody_and_count_once_they_arrive(service, cut):
    avatar = str(uuid.uuid4())
    with ExitStack() as stack:
        stalled = {
            stack.enter_context(connected(service)): on_the_wire(*roll(service, avatar)) for _ in range(50)
        }
        for connection, request in stalled.items():
            connection.sendall(request[:cut])

        assert_others_are_served(service)
        assert rolls_of(service, avatar) == []

        # That these are still answered shows that the others did not wait for them to be dropped.
        for connection, request in stalled.items():
            connection.sendall(request[cut:])
        receipts = [receipt_in(answer_on(connection)[1]) for connection in stalled]
    assert len(receipts) == 50
    assert rolls_of(service, avatar) == sorted(receipts)


def test_a_request_that_is_cut_short_does_nothing_until_it_is_resent(service):
    avatar = str(uuid.uuid4())
    request = roll(service, avatar)
    with connected(service) as connection:
        connection.sendall(on_the_wire(*request)[:-10])
        connection.shutdown(socket.SHUT_WR)
        assert answer_on(connection)[0] == 429
    assert rolls_of(service, avatar) == []
    _, reply = ResendingClient(service.port).deliver(*request)
    assert rolls_of(service, avatar) == [receipt_in(reply)]


def test_one_avatars_flood_is_turned_away_while_the_others_play(service):
    avatar, flooder, stopping = str(uuid.uuid4()), ResendingClient(service.port), threading.Event()

    def flood():
        while not stopping.is_set():
            flooder.attempt(*roll(service, avatar))

    with ThreadPoolExecutor(FLOOD_CONNECTIONS) as pool:
        floods = [pool.submit(flood) for _ in range(FLOOD_CONNECTIONS)]
        try:
            turned_away = wait_until(lambda: flooder.statuses()[429], "the flood to pass its limit")
            assert_others_are_served(service)
            wait_until(lambda: flooder.statuses()[429] > turned_away + FLOOD_CONNECTIONS, "more of the flood")
        finally:
            stopping.set()
    for each in floods:
        each.result()

    assert flooder.statuses().keys() == {200, 429}
    accepted = sorted(receipt_in(each.reply) for each in flooder.attempts if each.status == 200)
    assert rolls_of(service, avatar) == accepted
    windows = (flooder.attempts[-1].ended - min(each.began for each in flooder.attempts)) // 20 + 1
    assert RATE_LIMIT <= len(accepted) <= RATE_LIMIT * windows
