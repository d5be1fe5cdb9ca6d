from tests.shared.house_rules import apply
from tests.table import Table


def test_a_form_ends_with_the_mechanic_that_would_have_ended_it(server):
    table = Table(server, "fsrpg")
    ann = table.player("Ann", wil=4, agl=2)
    ann.ok("transform", dice="d120:50")
    assert ann.value("agl") == 3
    apply(table, "fsrpg", 'remove = ["mechanics.transformation", "hud.buttons"]')
    assert ann.value("agl") == 2
