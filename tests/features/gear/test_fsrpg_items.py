from tests.shared import fsrpg
from tests.shared.fsrpg import RULES, STRONG, WORKSHOP, highest

table = fsrpg.table


def test_every_shipped_item_can_be_bought_and_does_what_it_lists(table):
    for number, (kind, spec) in enumerate(RULES.spec.items.items()):
        ann = table.player(f"Ann{number}", **STRONG, hp=1, ep=0, cp=1)
        before = ann.sheet.values()
        ann.ok(f"buy {kind}")
        gains = {"money": -spec.price["money"]} | spec.modifiers
        if spec.equippable:
            ann.ok(f"equip {kind}")
        elif spec.usable:
            ann.ok(f"use {kind}", highest(*spec.restores.values()))
            gains |= {pool: dice.maximum for pool, dice in spec.restores.items()}
            gains |= spec.boost.modifiers if spec.boost else {}
        else:
            assert any(kind in recipe.materials for recipe in WORKSHOP.recipes.values()), kind
        if spec.weapon:
            total = spec.weapon.damage.maximum + 7
            assert f"= {total} in force" in ann.ok(f"ability use {kind}", highest(spec.weapon.damage)).said
        assert {key: ann.value(key) - before[key] for key in gains} == gains, kind
