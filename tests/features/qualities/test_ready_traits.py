from tests.shared import fsrpg
from tests.shared.fsrpg import QUALITIES, STRONG

table = fsrpg.table


def test_every_ready_trait_is_given_with_its_effects(table):
    ann, gm = table.player("Ann", **STRONG), table.gm()
    for key, sample in QUALITIES.samples.items():
        before = ann.sheet.values()
        assert "no effect" not in gm.ok(f"trait give Ann {sample.kind} {QUALITIES.label(key)}").told
        assert {name: ann.value(name) - before[name] for name in sample.modifiers} == sample.modifiers
