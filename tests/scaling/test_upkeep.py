"""The operator's commands on a cluster."""

import pytest

from hudserver.app import connect
from tests.processes import Service
from tests.scaling.playing import server_on
from tests.scaling.stores import Cluster
from tests.table import Table

pytestmark = pytest.mark.slow


def test_backup_restore_and_audit_reach_the_communities_on_every_node(tmp_path):
    with Cluster(tmp_path) as running, connect(running.start().url) as client:
        server, played = server_on(client), []
        for community in ("a", "b", "c"):
            table = Table(server, community=community)
            ann, gm = table.player("Ann"), table.gm()
            gm.ok("award Ann 5 kept")
            played.append((ann, gm))
        cli, file = Service(tmp_path / "cli", redis_url=running.url).cli, str(tmp_path / "backup")
        cli("backup", file)
        for _, gm in played:
            gm.ok("award Ann 1 after the backup")
        cli("restore", file, "--replace")
        for ann, gm in played:
            gm.ok("award Ann 10 after the restore")
            assert ann.value("prestige") == 15
        assert cli("audit").stdout.count("1 character, 3 ledger entries, 0 mismatches") == 3
