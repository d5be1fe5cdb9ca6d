"""The background process. A real `serve` is given no kind of event and no test, so it has nothing to post."""

import os
import signal
from dataclasses import replace

import pytest

from hudserver.app import connect
from hudserver.features.discord.service import webhook
from hudserver.runtime import background
from hudserver.runtime.background_processes import BackgroundProcesses
from hudserver.services.background import communities_needing
from hudserver.store.store import Store
from tests.features.discord.stand_in import ADDRESS, TOKEN, Link
from tests.processes import Service, wait_until, wait_until_gone
from tests.scaling.stores import Cluster
from tests.table import Table

API = "/api/v1/communities/main/discord"


def test_an_unused_webhook_costs_two_commands_a_look_however_many_communities(server, redis_client):
    for number in range(5):
        Table(server, community=f"sim{number}")
    redis_client.config_resetstat()
    processes = BackgroundProcesses(server.store, "")
    for _ in range(10):
        processes.tend()
    calls = {name: each["calls"] for name, each in redis_client.info("commandstats").items()}
    assert {name: n for name, n in calls.items() if "config" not in name} == {
        "cmdstat_smembers": 1,
        "cmdstat_mget": 1,
    }


def test_the_loop_outlives_a_fault_in_one_community_and_ends_when_unneeded(server, discord, caplog):
    broken, table = Table(server, community="broken"), Table(server)
    Link(broken, discord)
    link = Link(table, discord, "rolls")
    receipt = table.avatar("Ann").ok("roll").receipt

    def turn(community):
        if community == "broken":
            broken.run(webhook.remove)
            raise ValueError
        link.turn()
        table.run(webhook.remove)

    background.run(server.store, "discord", turn, stopping=lambda: False)
    assert discord.receipts == [receipt]
    assert "A background turn failed" in caplog.text


@pytest.mark.slow
def test_serve_runs_the_process_only_while_it_is_needed_and_stops_it(tmp_path):
    def running():
        return [pid for pid, row in service.descendants().items() if row[1].endswith("background discord")]

    with Service(tmp_path, workers=1) as service:
        assert running() == []
        assert service.api("PUT", API, {"address": ADDRESS, "kinds": []})[0] == 200
        [first] = wait_until(running)
        os.kill(first, signal.SIGKILL)
        second = wait_until(lambda: set(running()) - {first})
        assert "The Discord webhook is set" in service.cli("doctor", "--offline", check=False).stdout
        assert set(running()) == second
        service.api("DELETE", API)
        wait_until_gone(second)
        service.api("PUT", API, {"address": ADDRESS, "kinds": []})
        wait_until(running)
        family = service.descendants()
        assert service.stop() == 0
        wait_until_gone(family)
        assert TOKEN not in service.output
        assert '"error"' not in service.output


@pytest.mark.slow
def test_webhooks_are_found_and_served_across_a_cluster(server, discord, tmp_path):
    with Cluster(tmp_path) as cluster, connect(cluster.start().url) as client:
        clustered = replace(server, store=Store(client))
        tables = [Table(clustered, community=each) for each in ("four", "one", "three", "two")]
        links = [Link(each, discord, "rolls") for each in tables[1:]]
        receipts = [each.avatar("Ann").ok("roll").receipt for each in tables]
        assert communities_needing(clustered.store, "discord") == ["one", "three", "two"]
        for link in links:
            link.turn()
    assert discord.receipts == receipts[1:]
