import os
import shutil
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from wsgiref.simple_server import make_server

import pytest
from click.testing import CliRunner

from hudserver.app import build_server, connect
from hudserver.cli import main
from hudserver.config import Config
from hudserver.runtime.doctor.address_checks import check_address_answers
from hudserver.runtime.doctor.redis_checks import check_redis
from hudserver.services.actor import OPERATOR
from hudserver.services.documents import RevisionRef
from hudserver.services.hosting import communities, monitoring
from hudserver.store import keys
from hudserver.web.application import create_app
from tests.processes import ThrowawayRedis, free_port, wait_until
from tests.scaling.stores import Cluster


@contextmanager
def sound_store(*options):
    with ThrowawayRedis("--appendonly", "yes", *options) as store, connect(store.url) as client:
        store.server = build_server(Config(), client)
        communities.create(store.server, "main", "insilico")
        client.set(keys.LAST_BACKUP, int(time.time()))
        yield store


@pytest.fixture
def store():
    with sound_store() as store:
        yield store


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    """Gives the output. It is offline unless given a loopback address to try."""
    for name in [name for name in os.environ if name.startswith("HUDSERVER_")]:
        monkeypatch.delenv(name)
    roomy = shutil.disk_usage(tmp_path)._replace(free=10**10)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: roomy)

    def run(redis_url, status, trying=None):
        env = {
            "HUDSERVER_REDIS_URL": redis_url,
            "HUDSERVER_DATA_DIR": str(tmp_path / "data"),
            "HUDSERVER_PUBLIC_URL": trying or "https://hud.example.org",
        }
        arguments = ["doctor"] if trying else ["doctor", "--offline"]
        result = CliRunner().invoke(main, arguments, env=env, catch_exceptions=False)
        assert result.exit_code == status, result.output
        lines = result.output.splitlines()
        after_problems = [lines[n + 1] for n, line in enumerate(lines) if line.startswith("PROBLEM")]
        assert bool(after_problems) == (status != 0)
        assert all("Fix: " in line for line in after_problems)
        return result.output

    return run


def problems(output):
    return "\n".join(line for line in output.splitlines() if line.startswith("PROBLEM"))


@contextmanager
def serving(application):
    with make_server("127.0.0.1", free_port(), application) as web:
        threading.Thread(target=web.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{web.server_port}"
        finally:
            web.shutdown()


def test_a_sound_installation_passes_and_is_left_as_it_was(store, doctor):
    before = set(store.client().keys())
    assert "Found no problem." in doctor(store.url, 0)
    assert set(store.client().keys()) == before


@pytest.mark.parametrize(
    ("command", "findings"),
    [
        ("CONFIG SET maxmemory-policy volatile-lru", ["evicts data"]),
        ("CONFIG SET appendonly no", ["does not keep each change"]),
        ("CONFIG SET appendfsync no", ["never forces"]),
        ("CONFIG SET maxmemory 1000", ["play stops", "refuses writes"]),
        ("CONFIG SET min-replicas-to-write 1", ["refuses writes"]),
        ("DEL hud:last-backup", ["No backup"]),
        ("SET hud:last-backup 1000000000", ["last backup was made"]),
    ],
)
def test_each_danger_to_the_data_is_found_with_its_fix(store, doctor, command, findings):
    store.client().execute_command(*command.split())
    found = problems(doctor(store.url, 1))
    assert [each for each in findings if each not in found] == []


def test_a_replica_is_found_to_be_read_only(store, doctor):
    store.client().replicaof("127.0.0.1", free_port())
    assert "read-only" in problems(doctor(store.url, 1))


def test_failing_writes_to_disk_are_found(store, doctor):
    client = store.client()
    Path(client.config_get("dir")["dir"], "dump.rdb").mkdir()
    client.bgsave()
    wait_until(lambda: client.info()["rdb_last_bgsave_status"] == "err")
    assert "failed when it last wrote" in problems(doctor(store.url, 1))


def test_a_provider_that_hides_config_or_info_is_checked_as_far_as_it_allows(doctor):
    with sound_store("--rename-command", "CONFIG", "", "--maxmemory-policy", "allkeys-lru") as store:
        assert "evicts data" in problems(doctor(store.url, 1))
        store.client().execute_command("ACL", "SETUSER", "default", "-info", "-time")
        assert "does not say whether it evicts" in doctor(store.url, 0)


@pytest.mark.slow
def test_each_master_of_a_cluster_is_checked(doctor, tmp_path):
    with Cluster(tmp_path) as cluster:
        cluster.start()
        careless = cluster.nodes[1]
        careless("CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
        output = doctor(cluster.url, 1)
    assert f"Redis at {careless.address} evicts data" in problems(output)
    assert output.count("never evicts") == 2
    assert "The store takes writes" in output


def test_a_missing_store_is_a_problem_and_is_not_made(doctor, tmp_path):
    output = doctor(f"unix://:hunter2@{tmp_path}/gone.sock", 1)
    assert "cannot be used" in problems(output)
    assert "hunter2" not in output
    assert "Found no store" in problems(doctor("", 1))
    assert not (tmp_path / "data").exists()


def test_a_full_disk_is_found(store, doctor, monkeypatch):
    full = shutil.disk_usage("/")._replace(free=40_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    assert "40 MB free" in problems(doctor(store.url, 1))


def test_rules_that_no_longer_load_are_found(store, doctor):
    def lose_rules(game):
        game.community.revision = RevisionRef(1, "withdrawn")
        game.record("settings", "Changes the rules", visibility="staff")

    store.server.run("main", OPERATOR, lose_rules)
    assert "The rules of main no longer load" in problems(doctor(store.url, 1))


@pytest.mark.parametrize("skew_seconds", [-600, 600])
def test_clock_skew_is_found(store, skew_seconds):
    found = check_redis(store.client(), lambda: time.time() + skew_seconds)
    assert ["clocks" in each.text for each in found if each.verdict == "problem"] == [True]


@pytest.mark.slow
def test_the_public_address_must_lead_to_this_very_store(store, doctor, server):
    with serving(create_app(store.server)) as ours, serving(create_app(server)) as another:
        output = doctor(store.url, 1, trying=ours)
        assert "leads to this store" in output
        assert "Second Life cannot reach" in problems(output)
        assert "a different server" in problems(doctor(store.url, 1, trying=another))
        assert "no working HTTPS" in check_address_answers(ours.replace("http", "https"), None).text
    assert "does not answer" in problems(doctor(store.url, 1, trying=ours))


@pytest.mark.parametrize(
    ("status", "finding"),
    [("200 OK", "not as hudserver"), ("308 Moved", "redirects"), ("502 Bad Gateway", "is down")],
)
def test_something_else_at_the_public_address_is_named(status, finding):
    def other_site(_environ, start_response):
        start_response(status, [])
        return [b"<html>"]

    with serving(other_site) as url:
        found = check_address_answers(url, None)
    assert (found.verdict, finding in found.text) == ("problem", True)


def test_the_health_check_answers_only_a_probe_that_is_in_the_store(table):
    with monitoring.probing(table.server) as probe:
        assert table.client.get(f"/healthz?probe={probe.name}").text == f"ok {probe.answer}\n"
    for name in (probe.name, keys.OPERATOR_TOKEN, ""):
        assert table.client.get(f"/healthz?probe={name}").text == "ok\n"
