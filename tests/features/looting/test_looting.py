import pytest

from hudserver.rules.inventory import count_of
from hudserver.services.house_rules import revisions
from tests.shared import encounters
from tests.shared.encounters import change, npc

gm, ann, bo = encounters.gm, encounters.ann, encounters.bo


@pytest.fixture
def won(table, gm, ann):
    gm.ok("encounter Ann 2 guards")
    ann.ok("accept")
    gm.ok('hurt "guard a" 60')
    assert "until the fight is over" in ann.do("loot guard a pistol").refused
    assert "Loot" not in ann.ok("menu").labels
    gm.ok('hurt "guard b" 60')


@pytest.mark.parametrize("command", ["loot pistol", "loot guard a pistol", 'LOOT "Guard A" Pistols'])
def test_loot_moves_one_thing_and_an_undo_puts_it_back_in_hand(table, gm, ann, won, command):
    taken = ann.ok(command)
    assert taken.said.startswith("Ann takes Pistol (12/12 rounds) from Guard A #")
    assert (count_of(ann.sheet, "pistol"), npc(table, "Guard A").character.items) == (2, {})
    gm.ok(f"undo {taken.receipt}")
    assert count_of(ann.sheet, "pistol") == 1
    assert npc(table, "Guard A").character.items["pistol"].equipped


def test_everything_is_taken_once_from_the_defeated_and_the_dead(table, gm, ann, won):
    money = ann.value("credits") + sum(npc(table, f"Guard {each}").value("credits") for each in "AB")
    gm.ok("slay guard b")
    gm.pick("Yes")
    assert "Pistol" in ann.ok("loot guard b").labels
    ann.ok("loot")
    ann.pick("Everything")
    assert (ann.value("credits"), count_of(ann.sheet, "pistol")) == (money, 3)
    assert "has anything" in ann.do("loot all").refused
    assert "Loot" not in ann.ok("menu").labels


def test_two_who_reach_for_one_pistol_do_not_both_get_it(table, ann, bo, won):
    change(table, "Guard A", lambda character: character.values.update(credits=5))
    bo.ok("scene join Ann")
    for each in (ann, bo):
        each.ok("loot guard a")
    ann.pick("Pistol")
    assert "has been taken" in bo.pick("Pistol").refused
    assert count_of(bo.sheet, "pistol") == 0


def test_only_a_fallen_npc_in_ones_own_scene_can_be_looted(table, gm, ann, bo, won):
    assert "not in Bo's scene" in bo.do("loot Guard A pistol").refused
    bo.ok("scene join Ann")
    ann.ok("damage 40")
    assert "player's character" in bo.do("loot Ann pistol").refused
    assert "defeated" in ann.do("loot pistol").refused
    assert "no “medkit” to take" in bo.do("loot guard a medkit").refused
    gm.ok('heal "guard a" 5')
    assert "has not been defeated" in bo.do("loot guard a pistol").refused


def test_a_gm_cannot_loot_their_own_npc_for_their_own_character(table, ann):
    gm = table.gm("Gail", "Gale")
    for command in ("scene start", "npc new guard", "npc join guard Gale", "hurt guard 60"):
        gm.ok(command)
    assert "Ask another GM" in gm.do("loot pistol").refused


def test_house_rules_can_switch_looting_off(table, ann, won):
    table.run(lambda game: revisions.apply(game, 'extends = "insilico"\nmechanics.gear.looting = false'))
    assert "no “loot” command" in ann.do("loot pistol").refused
    assert "Loot" not in ann.ok("menu").labels
