from tests.shared.house_rules import apply
from tests.table import Table


def test_the_dry_run_foresees_a_level(server):
    table = Table(server, "fsrpg")
    table.player("Ann", xp=90)
    [sheet] = apply(table, "fsrpg", "mechanics.growth.levels.at = 20", dry_run=True).impact.sheets
    assert [effect.kind for effect in sheet.effects] == ["follows"]
