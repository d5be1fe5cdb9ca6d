from tests.shared.house_rules import apply
from tests.table import Table


def test_moving_death_up_does_not_kill_the_stable_but_the_next_hit_does(server):
    table = Table(server, "cyno")
    ann, gm = table.player("Ann", damage_points=-3), table.gm()
    gm.ok("stabilise ann")
    apply(table, "cyno", "pools.damage_points.min = -3")
    assert "dead" not in gm.ok("award ann 1 patience").said
    assert "dead" in ann.ok("damage 1").said
