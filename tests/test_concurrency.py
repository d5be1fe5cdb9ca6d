"""Many clients at once, against gunicorn's workers and a real Redis."""

import time

import pytest

from tests.concurrency import MAIN, PLAYER, new_character, send_together, values_of
from tests.processes import Service
from tests.table import signed

pytestmark = pytest.mark.slow

GM = "11111111-1111-4111-8111-111111111111"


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


def award(service):
    return signed(
        service.secret, GM, f"award {PLAYER} 1 load", time.time(), personal_key=service.personal_key
    )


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
