import pytest

from hudserver.dice.notation import Notation
from tests.shared import fsrpg
from tests.shared.fsrpg import DAY, STRONG, WORKSHOP, moves

table = fsrpg.table


@pytest.mark.parametrize(
    ("recipe", "weapon", "damage", "accuracy", "adds"),
    [
        ("scope", "rifle", "1d8", 1, []),
        ("heavy_barrel", "pistol", "2d6", -1, []),
        ("bayonet", "rifle", "1d8", 0, ["bayonet_thrust"]),
        ("overcharger", "pulse_gun", "3d4", 0, []),
        ("honed_edge", "sword", "1d8+1", 0, []),
        ("counterweight", "war_hammer", "2d6", -1, []),
        ("shock_coil", "staff", "1d6", 0, ["stun_shock"]),
    ],
)
def test_a_modification_uses_its_parts_and_time_and_changes_the_weapon(
    table, recipe, weapon, damage, accuracy, adds
):
    ann, spec = table.player("Ann", items=[weapon], **STRONG), WORKSHOP.recipes[recipe]
    for line in ["learn smithing", "learn gunsmithing", *(f"buy {k} {n}" for k, n in spec.materials.items())]:
        ann.ok(line)
    known = list(moves(ann))
    ann.ok(f"modify {weapon} {recipe}")
    table.wait(spec.seconds - 1)
    assert weapon not in moves(ann)
    table.wait(1)
    assert list(moves(ann)) == known + adds
    assert (moves(ann)[weapon].damage, moves(ann)[weapon].accuracy) == (Notation.parse(damage), accuracy)
    assert list(ann.sheet.character.items) == [weapon]


def test_a_modification_can_put_a_weapon_beyond_its_owner(table):
    ann = table.player("Ann", items=["rifle", "knife", *["metal_tube"] * 4, *["steel_bar"] * 2], str=3)
    table.gm().ok("trait give Ann quality Tinkerer")
    ann.ok("modify rifle heavy barrel")
    table.wait(DAY)
    assert "needs STR 4" in ann.do("ability use rifle").refused
    assert "in that place" in ann.do("modify rifle bayonet").refused


@pytest.mark.parametrize("spoiler", ["discard whetstone", "discard knife", "pay Smith 50"])
def test_a_job_that_can_no_longer_be_done_moves_nothing(table, spoiler):
    ann, smith = table.player("Ann", items=["knife", "whetstone"], money=100), table.player("Smith")
    table.gm().ok("trait give Smith quality Tinkerer")
    ann.ok("modify knife honed edge by Smith 60")
    ann.ok(spoiler)
    before = ann.sheet.character, smith.sheet.character
    assert smith.do("accept").refused
    assert (ann.sheet.character, smith.sheet.character) == before


def test_a_crafter_is_hired_by_menus_and_unfinished_work_goes_with_the_weapon(table):
    ann, smith = table.player("Ann", items=["knife", "whetstone"], money=100), table.player("Smith")
    bob = table.player("Bob")
    table.gm().ok("trait give Smith quality Tinkerer")
    ann.do("modify")
    for label in ("Knife", "Honed Edge", "A crafter", "Smith", "50"):
        ann.pick(label)
    smith.sync()
    assert "50 Dollars" in smith.pick("Accept").told
    ann.ok("trade Bob knife for nothing")
    bob.ok("accept")
    assert "Honed Edge being fitted" in bob.ok("inventory").told
    table.wait(7200)
    assert bob.sheet.character.items["knife"].mods == ["honed_edge"]
