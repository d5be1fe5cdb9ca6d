from tests.shared import cyno

table = cyno.table


def test_the_clock_reaches_and_names_those_who_are_away(table):
    ann, bob, gm = table.player("Ann", damage_points=0), table.player("Bob", damage_points=0), table.gm()
    answer = gm.ok("clock advance 2 years", near=bob.key)
    assert "Bob is dead" in answer.told
    assert "Dead for lack of treatment: Ann and Bob" in answer.said
    assert bob.key in answer.last("nudge")[-1]
    assert "untreated for 5 game hours" in ann.sync().told
    assert (ann.sheet.character.status, ann.value("age")) == ("dead", 25)
    assert "only goes forward" in gm.do("clock advance -1").refused
    assert "GM role" in bob.do("clock advance 1").refused
