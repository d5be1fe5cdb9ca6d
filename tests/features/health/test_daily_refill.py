from hudserver.rules.character import Condition
from tests.shared import fsrpg
from tests.shared.fsrpg import DAY, change

table = fsrpg.table


def test_the_refill_waits_for_a_fight_to_end(table):
    ann = table.player("Ann", con=3, wil=3, hp=1)
    change(ann, lambda conditions: conditions.update(fighting=Condition()))
    table.wait(DAY)
    assert ann.value("hp") == 1
    change(ann, lambda conditions: conditions.pop("fighting"))
    assert ann.value("hp") == 10
