from dataclasses import replace

import pytest

from hudserver.app import connect
from hudserver.store.store import Store
from tests.backups.stores import backed_up, held, restore
from tests.scaling.stores import Cluster
from tests.table import Table

pytestmark = pytest.mark.slow


def test_a_backup_moves_from_one_redis_to_a_cluster_and_back(table, elsewhere, redis_client, tmp_path):
    ann = table.player("Ann")
    for community in ("one", "two", "three", "four"):
        Table(table.server, "cyno", community).player("Bob").ok("roll")
    content = backed_up(table.server)
    with Cluster(tmp_path) as cluster:
        client = connect(cluster.start().url)
        clustered = replace(table.server, store=Store(client))
        restore(clustered, content)
        restore(clustered, content, replace=True)
        assert len({cluster.holder(each).port for each in clustered.store.community_ids()}) > 1
        restore(elsewhere, backed_up(clustered))
        client.close()
    assert held(elsewhere.store.client) == held(redis_client)
    assert elsewhere.store.client.exists(f"hud:{{main}}:doc:avatar:{ann.key}")
