"""Items that give and cure effects, and drugs that GMs make."""

import pytest

from hudserver.features.gear.rules.item_text import effects as item_effects
from tests.shared import effects
from tests.shared.effects import has

gm = effects.gm


@pytest.fixture
def ann(table, gm):
    return table.player("Ann", strength=20, agility=20, credits=500)


def does(table, kind):
    return table.run(lambda game: item_effects(game.rules, game.rules.spec.items[kind]))


def test_potions_last_eight_hours_and_add_two_at_most(table, gm, ann):
    gm.ok("grant Ann 3 potion found")
    assert [ann.ok("use potion") and ann.value("strength") for _ in range(3)] == [21, 22, 22]
    table.wait(8 * 3600)
    assert ann.value("strength") == 20


def test_a_cure_works_on_one_who_cannot_act_and_is_not_wasted(table, gm, ann):
    bo = table.player("Bo")
    gm.ok("grant Ann 1 salts found")
    assert "Bo is not Stunned" in ann.do("use salts Bo").refused
    gm.ok("effect Bo stunned")
    ann.ok("use salts Bo")
    assert not has(bo, "stunned")


def test_nobody_can_be_given_a_harmful_item_unasked(table, gm, ann):
    table.player("Bo")
    gm.ok("grant Ann 1 venom found")
    assert "has drawbacks" in ann.do("use venom Bo").refused


@pytest.mark.parametrize(
    "details", ["agility +5 strength -1 for 30m", "agility +5 for 30 minutes strength -1"]
)
def test_item_add_makes_a_timed_drug(table, gm, ann, details):
    assert "Agility +5, Strength -1 for 30 minutes" in gm.ok(f"item add Rush 50 {details}").text
    ann.ok("shop buy rush")
    assert ann.ok("use rush").status[-1] == "Rush (30m)"
    assert (ann.value("agility"), ann.sheet.character.items) == (25, {})
    table.wait(1800)
    assert ann.value("agility") == 20


def test_a_drug_can_last_for_rounds_and_a_gm_can_end_it(gm, ann):
    gm.ok("item add Rush 50 agility +5 for 30m")
    gm.ok("item edit Rush for 3 rounds")
    ann.ok("shop buy rush")
    assert ann.ok("use rush").status[-1] == "Rush (3 rounds)"
    gm.ok("effect end Ann rush")
    assert ann.value("agility") == 20


def test_a_drug_is_made_by_menus_and_needs_a_modifier(table, gm):
    assert "needs a modifier" in gm.do("item add Rush 50 for 30m").refused
    gm.do("item add Rush")
    for label in ("Not sold", "Modifier", "Agility", "5", "Timed", "1 hour", "Save"):
        gm.pick(label)
    assert does(table, "rush") == "Agility +5 for 1 hour"


def test_a_gms_item_can_give_or_cure_the_games_effects(table, gm):
    gm.ok("item add Fang 5 effect poisoned damage 1d4")
    gm.ok("item add Tonic 5 effect vigour cures fever")
    assert does(table, "fang") == "1d4 damage, leaves its target Poisoned"
    assert does(table, "tonic") == "Vigour (Strength +1) for 8 hours, cures Fever"
    gm.ok("item edit Tonic plain effect burning")
    assert does(table, "tonic") == "Burning for 1 hour"
