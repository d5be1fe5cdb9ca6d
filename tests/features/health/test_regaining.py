"""Pools that come back a little at a time."""

import pytest

from tests.shared.duels import ANN_FIRST
from tests.shared.effects import apply

HOUR, DAY = 3600, 86_400


def rules(table, lines):
    apply(table, f"extends = 'insilico'\n[pools.health]\n{lines}")


def test_one_health_returns_at_each_midnight_even_while_away(table):
    rules(table, "regain = 1")
    ann = table.player("Ann")
    ann.ok("damage 5")
    assert "Regains: 1 Health in 12 hours" in ann.ok("sheet").told
    table.wait(12 * HOUR - 1)
    assert ann.value("health") == 35
    table.wait(1 + 2 * DAY)
    assert "Ann regains 3: Health 38/40" in ann.sync().told
    table.wait(5000 * DAY)
    assert (ann.value("health"), ann.sheet.character.conditions) == (40, {})


def test_hours_run_from_the_loss_and_a_part_of_one_is_kept(table):
    rules(table, "regain = 'health_max / 10'\nevery = 'hour'")
    ann = table.player("Ann")
    table.wait(10 * HOUR)
    ann.ok("damage 20")
    for health in (24, 32, 36):
        table.wait(HOUR * 3 // 2)
        assert ann.value("health") == health


def test_all_can_come_back_each_week(table):
    rules(table, "regain = 'all'\nevery = 'week'")
    ann = table.player("Ann", health=1)
    table.wait(2 * DAY)
    assert ann.value("health") == 1
    table.wait(DAY)
    assert ann.value("health") == 40


@pytest.mark.parametrize(("from_zero", "health"), [("true", 2), ("false", 0)])
def test_the_rules_say_whether_it_lifts_someone_from_zero(table, from_zero, health):
    rules(table, f"regain = 1\nregain_from_zero = {from_zero}")
    ann, gm = table.player("Ann"), table.gm()
    ann.ok("damage 40")
    table.wait(2 * DAY)
    assert ann.value("health") == health
    gm.ok("heal Ann 1")
    table.wait(DAY)
    assert ann.value("health") == health + 2


def test_it_waits_for_the_end_of_a_fight(table):
    rules(table, "regain = 1\nevery = 'hour'")
    ann, bo = table.player("Ann", health=30), table.player("Bo")
    ann.ok("fight Bo")
    bo.ok("accept", ANN_FIRST)
    table.wait(2 * HOUR)
    assert ann.value("health") == 30
    bo.ok("yield")
    assert ann.value("health") == 32


def test_one_who_was_hurt_under_earlier_rules_starts_to_regain(table):
    ann = table.player("Ann", health=30)
    rules(table, "regain = 1")
    assert "Ann will regain Health in 12 hours" in ann.sync().told
    table.wait(DAY)
    assert ann.value("health") == 31


def test_what_an_effect_took_while_away_has_been_coming_back_since(table):
    rules(table, "regain = 1\n[effects.fever]\ndamage = 5\nevery = 'hour'\nlasts = '2h'")
    ann = table.player("Ann")
    table.gm().ok("effect Ann fever")
    table.wait(3 * DAY)
    assert ann.value("health") == 33
