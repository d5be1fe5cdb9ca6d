import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from hudserver.app import connect
from hudserver.store import keys
from hudserver.store.store import Store
from hudserver.web.application import create_app
from hudserver.web.counters import Counters
from tests.conftest import ADMIN_TOKEN
from tests.processes import Service, wait_until
from tests.runtime.logs import logged


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def samples(text):
    pairs = (line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
    return {name.removeprefix("hudserver_"): float(value) for name, value in pairs}


def test_metrics_need_a_token_and_theirs_opens_nothing_else(server):
    client = create_app(server, metrics_token="watch").test_client()
    for token, status in (("watch", 200), (ADMIN_TOKEN, 200), ("wrong", 401), ("", 401), ("é", 401)):
        assert client.get("/metrics", headers=bearer(token)).status_code == status
    assert client.get("/metrics").status_code == 401
    assert client.get("/api/v1/communities", headers=bearer("watch")).status_code == 401
    assert create_app(server).test_client().get("/metrics", headers=bearer("")).status_code == 401


def test_a_token_of_any_allowed_characters_is_accepted(server):
    client = create_app(server, metrics_token='a=b,"c"').test_client()
    assert client.get("/metrics", headers=bearer('a=b,"c"')).status_code == 200


def test_metrics_describe_the_store_and_strange_requests_add_no_series(table):
    def scrape():
        return samples(table.client.get("/metrics", headers=bearer(ADMIN_TOKEN)).text)

    before = scrape()
    table.player("Ann")
    table.avatar("Bob")
    for path in ("/nowhere", "/api/nowhere", "/hud/v1/nowhere"):
        table.client.get(path)
    after = scrape()
    assert after.keys() == before.keys()
    assert [after[name] for name in ("store_up", "communities", "characters", "avatars")] == [1, 1, 1, 2]
    for route, status, count in (("hud", 200, 2), ("hud", 400, 1), ("api", 401, 1), ("page", 404, 1)):
        series = f'requests_total{{route="{route}",status="{status}"}}'
        assert after[series] - before[series] == count
    assert "last_backup_age_seconds" not in after
    table.server.store.call("SET", keys.LAST_BACKUP, table.server.clock() - 90)
    assert scrape()["last_backup_age_seconds"] == 90


def test_metrics_say_when_the_store_is_down(server, tmp_path):
    server.store = Store(connect(f"unix://{tmp_path}/gone.sock"))
    client = create_app(server, metrics_token="watch").test_client()
    found = samples(client.get("/metrics", headers=bearer("watch")).text)
    assert (found["store_up"], "characters" in found) == (0, False)


def test_a_duration_counts_in_every_bucket_from_its_own_up(server):
    counters = Counters(rows=2)
    counters.count_request("hud", 200, 0.001)
    counters.use_row(1)
    counters.count_request("hud", 418, 60)
    client = create_app(server, counters=counters).test_client()
    found = samples(client.get("/metrics", headers=bearer(ADMIN_TOKEN)).text)
    bucket = 'request_duration_seconds_bucket{{route="hud",le="{}"}}'.format
    assert [found[bucket(limit)] for limit in (0.0005, 0.001, 5.0, "+Inf")] == [0, 1, 1, 2]
    assert found['request_duration_seconds_sum{route="hud"}'] == 60.001
    assert found['requests_total{route="hud",status="other"}'] == 1


@pytest.mark.slow
def test_counts_cover_every_worker_and_outlive_them(tmp_path):
    with Service(tmp_path) as service:

        def count_after_more_requests():
            with ThreadPoolExecutor(8) as pool:
                list(pool.map(lambda _: service.request("GET", "/hud/v1/main"), range(200)))
            text = service.request("GET", "/metrics", None, bearer(service.admin_token))[1].decode()
            return samples(text)['requests_total{route="hud",status="400"}']

        def deaths():
            return sum("SIGKILL" in line["message"] for line in logged(service))

        wait_until(lambda: len(service.worker_pids()) == 2)
        assert count_after_more_requests() == 200
        for pid in service.worker_pids():
            os.kill(pid, signal.SIGKILL)
        wait_until(lambda: deaths() == 2, "gunicorn to log both deaths")
        assert count_after_more_requests() == 400
    assert [line for line in logged(service) if line["level"] == "debug"] == []
