"""What a change of rules does to levels, comas and refills."""

import pytest

from hudserver.errors import Refusal
from hudserver.services.house_rules import revisions
from tests.table import Table


def apply(table, game, rules="", **options):
    return table.run(lambda played: revisions.apply(played, f'extends = "{game}"\n{rules}', **options))


def test_a_file_for_another_game_needs_saying_so(server):
    table = Table(server, "fsrpg")
    table.player("Ann")
    with pytest.raises(Refusal, match="the community plays FSRPG"):
        apply(table, "insilico")
    assert apply(table, "insilico", change_game=True).applied


def test_the_dry_run_foresees_a_level(server):
    table = Table(server, "fsrpg")
    table.player("Ann", xp=90)
    [sheet] = apply(table, "fsrpg", "mechanics.growth.levels.at = 20", dry_run=True).impact.sheets
    assert [effect.kind for effect in sheet.effects] == ["follows"]


def test_moving_death_up_does_not_kill_the_stable_but_the_next_hit_does(server):
    table = Table(server, "cyno")
    ann, gm = table.player("Ann", damage_points=-3), table.gm()
    gm.ok("stabilise ann")
    apply(table, "cyno", "pools.damage_points.min = -3")
    assert "dead" not in gm.ok("award ann 1 patience").said
    assert "dead" in ann.ok("damage 1").said


def test_a_raised_maximum_fills_at_the_next_refill(server):
    table = Table(server, "fsrpg")
    ann = table.player("Ann")
    apply(table, "fsrpg", 'pools.hp.max = "100"')
    assert "at midnight" in ann.sync().told
    table.wait(86_400)
    assert ann.value("hp") == 100


def test_a_form_ends_with_the_mechanic_that_would_have_ended_it(server):
    table = Table(server, "fsrpg")
    ann = table.player("Ann", wil=4, agl=2)
    ann.ok("transform", dice="d120:50")
    assert ann.value("agl") == 3
    apply(table, "fsrpg", 'remove = ["mechanics.transformation", "hud.buttons"]')
    assert ann.value("agl") == 2
