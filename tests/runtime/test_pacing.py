"""Pages give way to HUDs. The test keeps the clock, so nothing here is timed."""

import threading

import pytest
from werkzeug.test import Client

from hudserver.runtime import pacing
from tests.processes import wait_until

PAGE_SECONDS = 0.04
HUD = "/hud/v1/main"


class Clock:
    def __init__(self):
        self.now, self.worked, self.slept = 1000.0, 0.0, 0.0

    def monotonic(self):
        return self.now

    def thread_time(self):
        return self.worked

    def sleep(self, seconds):
        self.now += seconds
        self.slept += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pacing, "time", Clock())
    return pacing.time


@pytest.fixture
def client(clock):
    def application(environ, start_response):
        seconds = {HUD: 0, "/dry-run": 3}.get(environ["PATH_INFO"], PAGE_SECONDS)
        clock.now += seconds
        clock.worked += seconds
        start_response("200 OK", [])
        return []

    return Client(pacing.PacedPages(application))


@pytest.mark.parametrize("page", ["/c/main/fairness", "/api/docs", "/api/v1/openapi.json"])
def test_reloading_a_page_takes_only_a_share_of_the_time_while_people_play(client, clock, page):
    start = clock.now
    for _ in range(300):
        client.post(HUD)
        assert client.get(page).status_code == 200
    assert clock.worked / (clock.now - start) == pytest.approx(pacing.SHARE, rel=0.05)


@pytest.mark.parametrize("path", [HUD, "/healthz", "/metrics", "/api/v1/communities/main/characters"])
def test_scripts_checks_and_the_api_never_wait(client, clock, path):
    for _ in range(100):
        client.post(HUD)
        client.get("/api/docs")
    slept = clock.slept
    for _ in range(20):
        client.get(path)
    assert clock.slept == slept > 0


def test_pages_do_not_wait_when_nobody_plays_or_when_they_are_few(client, clock):
    for _ in range(100):
        client.get("/api/docs")
    for _ in range(100):
        client.post(HUD)
        client.get("/api/docs"), client.get("/static/site.css"), client.get("/static/die.svg")
        clock.now += 1
    assert clock.slept == 0


def test_one_long_job_does_not_hold_pages_up_for_long(client, clock):
    client.post(HUD)
    client.get("/dry-run"), client.get("/api/docs")
    assert clock.slept == 0


def test_a_crowd_of_pages_cannot_take_the_threads_that_scripts_need(client, clock):
    for _ in range(20):
        client.post(HUD)
        client.get("/api/docs")
    waiting, go = [], threading.Event()
    clock.sleep = lambda seconds: (waiting.append(seconds), go.wait())
    crowd = [threading.Thread(target=client.get, args=["/api/docs"]) for _ in range(pacing.MOST_WAITING)]
    try:
        for each in crowd:
            each.start()
        wait_until(lambda: len(waiting) == len(crowd))
        assert len(set(waiting)) == len(crowd)
        assert (client.get("/api/docs").status_code, client.post(HUD).status_code) == (503, 200)
    finally:
        go.set()
        for each in crowd:
            each.join()
    assert client.get("/api/docs").status_code == 200
