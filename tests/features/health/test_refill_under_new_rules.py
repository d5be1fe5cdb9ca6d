from tests.shared.house_rules import apply
from tests.table import Table


def test_a_raised_maximum_fills_at_the_next_refill(server):
    table = Table(server, "fsrpg")
    ann = table.player("Ann")
    apply(table, "fsrpg", 'pools.hp.max = "100"')
    assert "at midnight" in ann.sync().told
    table.wait(86_400)
    assert ann.value("hp") == 100
