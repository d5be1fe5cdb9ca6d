from hudserver.features.qualities.rules import held
from tests.shared import fsrpg
from tests.shared.fsrpg import RULES, moves

table = fsrpg.table


def test_every_preset_makes_a_character_with_three_abilities_a_quality_and_a_flaw(table):
    for preset in RULES.spec.presets:
        ann = table.avatar(preset)
        ann.ok(f"create {preset} Cloud {preset}")
        assert len([each for each in moves(ann).values() if not each.slot]) == 3
        assert [trait.kind for trait in held(ann.sheet).values()] == ["quality", "flaw"]
