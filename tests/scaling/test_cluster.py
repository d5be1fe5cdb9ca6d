"""A real three-node Redis Cluster, which also refuses any script that strays from its slot."""

import pytest
import redis

from hudserver.app import connect
from hudserver.errors import StoreAway
from tests.processes import Service
from tests.scaling.playing import TOKEN, Awards, answered, once_back, server_on
from tests.scaling.stores import Cluster
from tests.table import Table
from tests.visitor import Visitor

pytestmark = pytest.mark.slow

ONE_ON_EACH_NODE = ("b", "c", "a")
LISTS_WITH_ANN = ("roster", "events", "events.csv", "scenes")
OTHER_PAGES = ("", "charts", "fairness", "approvals", "catalogue")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running.start()


@pytest.fixture
def server(cluster):
    for node in cluster.nodes:
        node("FLUSHALL")
    with connect(cluster.url) as client:
        yield server_on(client)


def test_communities_on_different_nodes_each_play_an_evening(cluster, server):
    for community in ONE_ON_EACH_NODE:
        table = Table(server, community=community)
        ann, bo, gm = table.player("Ann", items=["pistol"]), table.player("Bo"), table.gm()
        roll = ann.ok("roll hacking", "d100:51")
        gm.ok("award Ann 5 good scene", near=None)
        assert "good scene" in ann.sync().told
        ann.ok("fight Bo")
        bo.ok("accept", "d100:80 d100:20")
        ann.ok("attack Bo with pistol", "d100:30 d100:90")
        assert (ann.value("prestige"), bo.value("health")) == (5, 28)
        visitor = Visitor(table, gm)
        for name in LISTS_WITH_ANN:
            assert "Ann" in visitor.get(f"/c/{community}/{name}").text, name
        for name in OTHER_PAGES:
            assert visitor.get(f"/c/{community}/{name}").status_code == 200, name
        assert "Hacking" in visitor.get(f"/c/{community}/r/{roll.receipt}").text
    assert [cluster.holder(each) for each in ONE_ON_EACH_NODE] == cluster.nodes
    assert server.store.community_ids() == sorted(ONE_ON_EACH_NODE)


def test_a_commit_whose_answer_was_lost_is_not_repeated(table, monkeypatch):
    ann = table.player("Ann")
    read_response = redis.Connection.read_response

    def lose_one_answer(connection, *arguments, **options):
        reply = read_response(connection, *arguments, **options)
        if reply == [b"done"]:
            monkeypatch.undo()
            raise redis.ConnectionError("The line dropped.")
        return reply

    monkeypatch.setattr(redis.Connection, "read_response", lose_one_answer)
    with pytest.raises(StoreAway):
        table.run(lambda game: game.tx.tally("visits", ann.key))
    assert table.run(lambda game: game.tx.tallies("visits")) == {ann.key: 1}


def test_a_community_moved_to_another_node_carries_on(cluster, table):
    ann, gm = table.player("Ann"), table.gm()
    request = gm.request("award Ann 1 moving")
    target = next(node for node in cluster.nodes if node is not cluster.holder("main"))
    with cluster.moving("main", target):
        assert table.post(*request).status_code == 429
    answered(table, request)
    assert cluster.holder("main") is target
    assert ann.value("prestige") == 1


def test_serve_and_the_command_line_need_only_the_address(cluster, server, tmp_path):
    with Service(tmp_path, redis_url=cluster.url, admin_token=TOKEN, rate_limit=0) as service:
        awards = Awards(service)
        assert service.hud_secret() == awards.secret
        assert awards.send(service, awards.request())[0] == 200
        assert awards.values(service)["prestige"] == 1


def test_a_dead_nodes_replica_takes_over_with_all_that_was_waited_for(tmp_path):
    with Cluster(tmp_path) as cluster, connect(f"{cluster.start().url}?wait_replicas=1") as client:
        master = cluster.nodes[0]
        replica = cluster.add_replica(master)
        with connect(cluster.url) as plain:
            table = Table(server_on(plain), community="b")
            ann, gm = table.player("Ann"), table.gm()
        table.server.store = server_on(client).store
        answered(table, gm.request("award Ann 1 before"))
        second = gm.request("award Ann 1 after")
        master.kill()
        assert table.post(*second).status_code == 429
        cluster.nodes.remove(master)
        replica("CLUSTER", "FAILOVER", "TAKEOVER")
        cluster.add_replica(replica)
        answered(table, second)
        assert once_back(lambda: ann.value("prestige")) == 2
