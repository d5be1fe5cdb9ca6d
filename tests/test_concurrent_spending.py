"""Spending from several clients at once, against gunicorn's workers and a real Redis."""

import time

import pytest

from tests.concurrency import MAIN, PLAYER, new_character, send_together, values_of
from tests.processes import Service
from tests.table import signed

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("spending"), rate_limit=0, workers=2) as running:
        running.secret = running.hud_secret()
        yield running


def refusals(service, command, copies):
    requests = [signed(service.secret, PLAYER, command, time.time()) for _ in range(copies)]
    return sum(reply.startswith(b"refused") for _, reply in send_together(service, requests))


def test_with_150_prestige_two_purchases_of_100_at_once_leave_50(service):
    for _ in range(15):
        character = new_character(service, prestige=150)
        assert refusals(service, "buy health", 2) == 1
        values = values_of(service, character)
        assert (values["prestige"], values["health_max"]) == (50, 41)


def test_a_mission_claimed_eight_times_at_once_pays_once(service):
    character = new_character(service)
    service.api("POST", f"{MAIN}/missions", {"title": "Heist", "values": {"prestige": 40}})
    assert refusals(service, "claim heist", 8) == 7
    assert values_of(service, character)["prestige"] == 40
