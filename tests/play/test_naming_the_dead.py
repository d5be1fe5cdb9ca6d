"""The commands that are meant for the dead find them by name."""

import pytest

from tests.table import Table


def die(player):
    player.ok("damage 40")
    player.ok("die")
    player.pick("Yes")


@pytest.mark.parametrize("who", ["Mojo Jones", "moj", "ann"])
def test_revive_finds_a_dead_character_by_its_name_or_its_players(table, who):
    ann, gm = table.player("Ann", "Mojo Jones"), table.gm()
    die(ann)
    assert "revives Mojo Jones (“a dream”)" in gm.ok(f"revive {who} a dream", near="").said
    assert ann.sheet.character.status == "active"


def test_revive_finds_one_whom_the_clock_killed_by_the_name_that_the_clock_gave(server):
    table = Table(server, "cyno")
    ann, gm = table.player("Ann", "Mojo", damage_points=0), table.gm()
    assert "lack of treatment: Mojo" in gm.ok("clock advance 1 days", near="").said
    gm.ok("revive Mojo", near="")
    assert ann.sheet.character.status == "active"


def test_revive_prefers_the_dead_to_a_living_namesake_but_not_to_a_better_match(table):
    ann, gm = table.player("Ann", "Mojo"), table.gm()
    table.player("Bob", "Mojo")
    table.player("Cy", "Mo")
    die(ann)
    assert "Mo is not unconscious or dead" in gm.do("revive Mo").refused
    gm.ok("revive Mojo")
    assert ann.sheet.character.status == "active"


def test_revive_offers_a_dead_npc_in_a_nearby_players_scene_and_takes_its_name(table):
    ann, gm = table.player("Ann"), table.gm()
    ann.ok("scene start Bar")
    for command in ("npc new guard", "npc join guard Ann", "hurt guard 500", "slay guard"):
        gm.ok(command)
    gm.pick("Yes")
    assert "Guard" in gm.ok("revive").labels
    assert "revives Guard" in gm.ok("revive guard").said


def test_a_host_removes_a_dead_member_by_name(table):
    ann, bob = table.player("Ann", "Mojo"), table.player("Bob")
    ann.ok("scene start Bar")
    bob.ok("scene join Ann")
    die(ann)
    assert "removes Mojo" in bob.ok("scene remove Mojo").said
