from hudserver.features.careers.rules.powers import Powers
from hudserver.features.careers.rules.professions import Professions
from tests.shared import cyno
from tests.shared.cyno import ATTRIBUTES, RULES
from tests.table import Table

table = cyno.table


def test_every_shipped_profession_and_power_can_be_taken_and_used(table):
    skills = {rule.key: 25 for rule in RULES.in_group("skills")}
    ann = table.player("Ann", race="human", **dict.fromkeys(ATTRIBUTES, 40), **skills)
    for profession in RULES.need(Professions).list:
        ann.ok(f"profession {profession}")
    for key, power in RULES.need(Powers).list.items():
        before = ann.value("power_points")
        ann.ok(f"train {key} 30")
        assert "29 against 30, success" in ann.ok(f"cast {key}", dice="d100:29").said
        assert ann.value("power_points") == before - power.cost


def test_an_adjustment_and_its_undo_give_and_take_no_unspent_points(server):
    table = Table(server, "cyno")
    ann, gm = table.player("Ann", intelligence=10, power=10), table.gm()
    unspent = [ann.value("skill_points"), ann.value("spell_points")]
    changes = ("intelligence -5", "age +30", "power +3", "intelligence +2")
    receipts = [gm.ok(f"adjust ann {each} fate").receipt for each in changes]
    assert [ann.value("skill_points"), ann.value("spell_points")] == unspent
    for receipt in receipts:
        gm.ok(f"undo {receipt}")
        assert [ann.value("skill_points"), ann.value("spell_points")] == unspent
    receipt = gm.ok("adjust ann skill_points +4 schooling").receipt
    assert ann.value("skill_points") == unspent[0] + 4
    gm.ok(f"undo {receipt}")
    assert ann.value("skill_points") == unspent[0]
