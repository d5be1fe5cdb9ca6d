from tests.shared import cyno
from tests.table import Table

table = cyno.table


def test_treatment_needs_the_patient_within_reach(table):
    table.player("Ann", damage_points=0)
    doc = table.player("Doc", first_aid=50)
    assert "neither in chat range" in doc.do("treat Ann", dice="", near=None).refused


def test_damage_that_kills_takes_a_click_where_a_link_could_have_typed_it(server):
    ann = Table(server, "cyno").player("Ann")
    assert ann.ok("damage 1", via="chat").said
    assert "and die?" in ann.do("damage 500", via="chat").prompt
    assert ann.sheet.character.status == "active"
    assert "Ann is dead" in ann.pick("Yes").said
