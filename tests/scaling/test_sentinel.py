"""Failovers made by a real Sentinel, and what they can lose."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hudserver.app import connect
from hudserver.errors import StoreAway
from tests.processes import Service, wait_until
from tests.scaling.playing import TOKEN, Awards, answered, once_back, server_on
from tests.scaling.stores import PASSWORD, Watched

pytestmark = pytest.mark.slow


@pytest.fixture
def watched(tmp_path):
    with Watched(tmp_path) as running:
        yield running.start()


@pytest.fixture
def server(watched):
    with connect(watched.url) as client:
        yield server_on(client)


def test_resending_huds_get_no_5xx_in_a_failover_and_with_waiting_lose_nothing(watched, tmp_path):
    url = f"{watched.url}&wait_replicas=1"
    with Service(tmp_path, redis_url=url, admin_token=TOKEN, rate_limit=0) as service:
        awards, statuses = Awards(service), []

        def award(number):
            request = awards.request()
            if number == 30:
                watched.kill_master()

            def accepted():
                statuses.append(status := awards.send(service, request)[0])
                time.sleep(0.1 * (status != 200))
                return status == 200

            wait_until(accepted, "the award to be accepted")

        with ThreadPoolExecutor(4) as pool:
            sent = pool.map(award, range(60))
            watched.wait_for_promotion()
            watched.add_replica(watched.replica)
            list(sent)
        assert set(statuses) == {200, 429}
        assert awards.values(service)["prestige"] == 60


def test_without_waiting_a_failover_loses_what_the_replica_had_not_heard(watched, table):
    ann, gm = table.player("Ann"), table.gm()
    gm.ok("award Ann 1 replicated")
    watched.master.wait_for_replica()
    with watched.replica.cut_off_from(watched.master):
        gm.ok("award Ann 10 lost")
        heard = ann.ok("roll hacking", "d100:1")
        assert table.run(lambda game: game.log.find(heard.receipt))
        watched.kill_master()
    assert once_back(lambda: ann.value("prestige")) == 1
    assert table.run(lambda game: game.log.find(heard.receipt)) is None
    assert [event.reason for event in table.events(kind="award")] == ["replicated"]


def test_with_waiting_neither_a_commit_nor_its_resend_is_acknowledged_before_a_replica_has_it(watched, table):
    ann, gm, unwaiting = table.player("Ann"), table.gm(), table.server.store
    request = gm.request("award Ann 1 waited")
    with (
        connect(f"{watched.url}&wait_replicas=1") as first,
        connect(f"{watched.url}&wait_replicas=1") as other,
    ):
        with watched.replica.cut_off_from(watched.master):
            for client in (first, other):
                table.server.store = server_on(client).store
                assert table.post(*request).status_code == 429
        answered(table, request)
        watched.kill_master()
        table.server.store = unwaiting
        assert once_back(lambda: ann.value("prestige")) == 1


def test_a_busy_server_lets_go_of_a_master_that_was_replaced_while_alive(watched, table):
    table.player("Ann")
    watched.master.wait_for_replica()
    watched.sentinel("SENTINEL", "FAILOVER", "hud")
    watched.wait_for_promotion()
    # Sentinel would demote the old master and close its connections. Without that, only asking finds out.
    watched.master("ACL", "SETUSER", "default", "-replicaof", "-slaveof", "-client|kill")

    def reaches_the_new_master():
        once_back(lambda: table.run(lambda game: game.tx.tally("visits", "all")))
        return watched.replica("EXISTS", "hud:{main}:tally:visits")

    wait_until(reaches_the_new_master, "a commit at the new master")
    assert watched.master.client.info()["role"] == "master"


def test_play_goes_on_while_only_sentinel_is_away(watched, table):
    ann = table.player("Ann")
    watched.sentinel.kill()
    time.sleep(1.1)
    assert ann.ok("roll hacking").receipt


def test_a_wrong_sentinel_password_is_named_and_not_shown(watched):
    with (
        connect(watched.url + "-wrong") as client,
        pytest.raises(StoreAway, match="sentinel_password") as away,
    ):
        server_on(client).store.ping()
    assert PASSWORD not in str(away.value)
    assert "-wrong" not in str(away.value)
