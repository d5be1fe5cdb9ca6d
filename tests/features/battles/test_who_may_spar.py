from tests.shared import fsrpg
from tests.shared.fsrpg import QUALITIES

table = fsrpg.table


def test_an_adversary_cannot_spar_with_a_loyalist_whoever_asks(table):
    chaos, scout, adept = table.player("Chaos"), table.avatar("Ann"), table.avatar("Bob")
    scout.ok("create scout Cloud")
    adept.ok("create adept Pyro")
    table.gm().ok("trait give Chaos flaw Adversary (Malajik)")
    assert "loyal to Malajik" in QUALITIES.forbids_spar(chaos.sheet, adept.sheet)
    assert "loyal to Malajik" in QUALITIES.forbids_spar(adept.sheet, chaos.sheet)
    assert QUALITIES.forbids_spar(chaos.sheet, scout.sheet) is None
