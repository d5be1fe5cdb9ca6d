"""Many clients at once, against gunicorn's workers and a real Redis."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.processes import Service
from tests.table import signed

MAIN = "/api/v1/communities/main"
GM = "11111111-1111-4111-8111-111111111111"
PLAYER = "22222222-2222-4222-8222-222222222222"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("concurrency"), rate_limit=0) as running:
        running.secret = running.hud_secret()
        code = running.api("PUT", f"{MAIN}/roles/{GM}", {"role": "gm"})[1]["pairing_code"]
        _, reply = running.request(
            "POST", "/hud/v1/main", *signed(running.secret, GM, f"pair {code}", time.time())
        )
        running.personal_key = reply.decode().split()[1]
        yield running


def new_character(service, **values):
    return service.api("POST", f"{MAIN}/characters", {"avatar": PLAYER, "name": "Mojo", "values": values})[1][
        "id"
    ]


def values_of(service, character):
    return service.api("GET", f"{MAIN}/characters/{character}")[1]["values"]


def award(service):
    return signed(
        service.secret, GM, f"award {PLAYER} 1 load", time.time(), personal_key=service.personal_key
    )


def send_together(service, requests, clients=8):
    with ThreadPoolExecutor(clients) as pool:
        return list(pool.map(lambda request: service.request("POST", "/hud/v1/main", *request), requests))


@pytest.mark.parametrize("clients", [8, 50])
def test_200_concurrent_awards_give_exactly_200(service, clients):
    character = new_character(service)
    replies = send_together(service, [award(service) for _ in range(200)], clients)
    assert {status for status, _ in replies} == {200}
    assert values_of(service, character)["prestige"] == 200
    assert (
        len(service.api("GET", f"{MAIN}/events?character={character}&kind=award&limit=200")[1]["items"])
        == 200
    )


def test_one_request_sent_by_many_at_once_applies_once(service):
    character = new_character(service)
    assert len(set(send_together(service, [award(service)] * 24))) == 1
    assert values_of(service, character)["prestige"] == 1
