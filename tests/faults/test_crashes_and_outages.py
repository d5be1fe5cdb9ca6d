"""Real faults in the middle of play. Each test ends by checking that nothing was lost or applied twice."""

import os
import signal
import socket
import tempfile
import time
from contextlib import ExitStack

import pytest
import redis

from tests.faults.traffic import CLIENTS, Traffic
from tests.processes import Service, wait_until, wait_until_gone

pytestmark = pytest.mark.slow

# A fault can fall between two requests. It is then repeated, and the test fails if none ever hits.
# Freezing Redis catches a commit in well under half of its strikes.
MOST_STRIKES = 60
PILING_UP_SECONDS = 0.3


@pytest.fixture(scope="module")
def service():
    # Not pytest's tmp_path, which can be too long for the path of Redis's socket.
    with (
        tempfile.TemporaryDirectory(prefix="faults-", dir="/tmp") as folder,
        Service(folder, rate_limit=0) as running,
    ):
        yield running


@pytest.fixture
def store(service):
    with redis.Redis(unix_socket_path=str(service.data_dir / "redis" / "redis.sock")) as client:
        yield client


def play_through(service, strike):
    """`strike(traffic)` causes the fault, and gives the evidence that it caught a request."""
    with Traffic(service) as traffic:
        for _ in range(MOST_STRIKES):
            evidence = strike(traffic)
            traffic.wait_for_progress()
            if evidence:
                break
    traffic.check_books()
    assert evidence, "The fault never caught a request."


def caught_by(traffic, kill):
    moment = time.monotonic()
    with traffic.client.held():
        kill()
        traffic.client.wait_until_quiet()
    return traffic.client.failed_across(moment)


def kill_together(pids):
    # Frozen first, so that none of them can react to the death of another.
    for signal_number in (signal.SIGSTOP, signal.SIGKILL):
        for pid in pids:
            os.kill(pid, signal_number)


def landed_late(service, traffic, meanwhile):
    """Commits pile up in a frozen Redis's socket. Gives those that it ran once nobody was waiting for them."""
    pid = service.redis_pid()
    with ExitStack() as holding:
        os.kill(pid, signal.SIGSTOP)
        try:
            time.sleep(PILING_UP_SECONDS)
            holding.enter_context(traffic.client.held())
            meanwhile()
        finally:
            os.kill(pid, signal.SIGCONT)
        return traffic.committed_but_not_acknowledged()


def errors(store, kind):
    return store.info("errorstats").get(f"errorstat_{kind}", {"count": 0})["count"]


def refused_by_the_store(traffic, store, kind):
    """Waits until Redis has given errors of this kind, and HUDs have been told to try again."""
    before, told = errors(store, kind), traffic.client.statuses()[429]
    wait_until(lambda: errors(store, kind) >= before + CLIENTS, f"{kind} errors")
    return wait_until(lambda: traffic.client.statuses()[429] >= told + CLIENTS, "answers of 429")


def test_a_killed_worker_loses_nothing_and_is_replaced(service):
    def strike(traffic):
        worker = service.worker_pids()[0]
        caught = caught_by(traffic, lambda: os.kill(worker, signal.SIGKILL))
        wait_until(lambda: len(set(service.worker_pids()) - {worker}) == 2, "a new worker")
        return caught

    play_through(service, strike)


def test_a_commit_whose_worker_died_before_replying_applies_once(service):
    def strike(traffic):
        workers = service.worker_pids()

        def kill():
            for worker in workers:
                os.kill(worker, signal.SIGKILL)
            wait_until_gone(workers)

        return landed_late(service, traffic, kill)

    play_through(service, strike)


def test_a_killed_gunicorn_loses_nothing_and_is_started_again(service):
    def strike(traffic):
        workers = service.worker_pids()
        master = service.descendants()[workers[0]][0]
        moment = time.monotonic()
        kill_together([master, *workers])
        traffic.wait_for_progress()
        return traffic.client.failed_across(moment)

    play_through(service, strike)


def test_a_killed_redis_loses_nothing_and_is_started_again(service):
    def strike(traffic):
        pid = service.redis_pid()
        return caught_by(traffic, lambda: os.kill(pid, signal.SIGKILL))

    play_through(service, strike)


def test_killing_the_whole_service_loses_nothing_and_it_starts_with_no_repair(service):
    def strike(traffic):
        pids = [service.process.pid, *service.descendants()]
        caught = caught_by(traffic, lambda: kill_together(pids))
        service.process.wait()
        service.start()
        return caught

    play_through(service, strike)


def test_a_redis_that_runs_out_of_memory_loses_nothing(service, store):
    def strike(traffic):
        try:
            # Room for a few more actions, so that play itself crosses the limit.
            store.config_set("maxmemory", store.info("memory")["used_memory"] + 20_000)
            wait_until(lambda: errors(store, "OOM"), "Redis to fill up")
            # Buffers come and go, so at the limit itself some writes still get through.
            store.config_set("maxmemory", 1)
            return refused_by_the_store(traffic, store, "OOM")
        finally:
            store.config_set("maxmemory", 0)

    play_through(service, strike)


def test_a_read_only_redis_loses_nothing(service, store):
    def strike(traffic):
        with socket.create_server(("127.0.0.1", 0)) as silent_primary:
            store.replicaof(*silent_primary.getsockname())
            try:
                return refused_by_the_store(traffic, store, "READONLY")
            finally:
                store.replicaof("NO", "ONE")

    play_through(service, strike)


def test_a_flushed_script_cache_loses_nothing(service, store):
    def strike(traffic):
        before = errors(store, "NOSCRIPT")
        for _ in range(5):
            store.script_flush()
            traffic.wait_for_progress(CLIENTS + 1)
        return errors(store, "NOSCRIPT") - before

    play_through(service, strike)


def test_a_commit_that_lands_after_its_request_timed_out_applies_once(service):
    play_through(service, lambda traffic: landed_late(service, traffic, traffic.client.wait_until_quiet))
