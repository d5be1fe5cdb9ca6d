from tests.shared import cyno
from tests.shared.cyno import RULES

table = cyno.table


def test_every_shipped_item_can_be_bought_and_does_what_it_says(table):
    ann = table.player("Ann", strength=18, money=5000)
    for kind, item in RULES.spec.items.items():
        before = ann.sheet.values()
        ann.ok(f"buy {kind}")
        ann.ok(f"{'use' if item.usable else 'equip'} {kind}")
        effects = item.boost.modifiers if item.usable else item.modifiers
        changes = effects | {"money": -item.price["money"]}
        assert {key: ann.value(key) - before[key] for key in changes} == changes
        if not item.usable:
            ann.ok(f"unequip {kind}")
