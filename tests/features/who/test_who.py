from hudserver.services.actor import OPERATOR
from hudserver.services.records import erasure
from tests.sim import Sim


def test_only_those_who_ask_are_listed_with_their_title_and_region(table):
    sim = Sim(table)
    ann, bob = sim.player("Ann", "Mojo"), sim.player("Bob", "Brick")
    ann.type(11, "title Fixer")
    ann.type(11, "who ON")
    bob.type(11, "who")
    assert "Nobody is listed" in bob.heard[-2]
    ann.pick("Yes")
    sim.menu(bob, "More…", "Who")
    assert bob.heard[-1] == "Open to roleplay: Mojo, “Fixer”, in Test Region."
    bob.pick("List me")
    ann.type(11, "who")
    assert "Brick, in Test Region; Mojo" in ann.heard[-1]


def test_a_player_drops_off_when_away_gone_suspended_or_unwilling(table):
    ann, bob, gm = table.player("Ann", "Mojo"), table.player("Bob"), table.gm()

    def listed():
        return "Mojo" in bob.ok("who").told

    ann.ok("who on")
    assert listed()
    ann.ok("afk")
    assert not listed()
    ann.ok("ic")
    table.wait(600)
    assert not listed()
    ann.sync()
    assert listed()
    ann.ok("who off")
    ann.sync()
    assert not listed()
    ann.ok("who on")
    gm.ok("suspend Ann 1d spam")
    assert not listed()


def test_the_button_is_there_only_while_someone_uses_the_list_and_erasure_removes_a_listing(table):
    ann, bob = table.player("Ann", "Mojo"), table.player("Bob")

    def has_button():
        labels = bob.do("menu more").labels
        return "Who" in labels + (bob.answer("Next ▸").labels if "Next ▸" in labels else [])

    assert not has_button()
    ann.ok("who on")
    assert has_button()
    erasure.erase(table.server, "main", OPERATOR, ann.key)
    assert not has_button()
