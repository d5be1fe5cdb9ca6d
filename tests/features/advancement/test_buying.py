"""The price list."""

import pytest

from hudserver.features.advancement.rules import Rate, Tier
from hudserver.rules.loading import InvalidRuleset, build, shipped_data
from hudserver.rules.toml_file import merged
from tests.menus import click
from tests.shared import prestige

ann = prestige.ann


def test_buying_by_menus_shows_prices_and_what_is_affordable(ann):
    assert "Nano Packs: 0, +1 for 2,000 (1,000 short)" in click(ann, "Advance…", "Buy").prompt
    ann.pick("Specialisations…")
    asked = ann.pick("Hacking")
    assert asked.labels[:5] == ["+1", "+2", "+3", "+5", "Other…"]
    assert "+3: costs 500" in asked.prompt
    assert ann.pick("+3").receipt
    assert (ann.value("hacking"), ann.value("prestige")) == (62, 500)


def test_a_menu_with_an_old_price_is_refused(ann):
    click(ann, "Advance…", "Buy", "Specialisations…", "Hacking")
    ann.ok("buy hacking")
    assert "have changed" in ann.pick("+1").refused
    assert ann.value("prestige") == 900


def test_a_purchase_typed_in_chat_shows_its_price_and_acts_once(ann):
    asked = ann.do("buy health", via="chat")
    assert (asked.prompt, ann.value("prestige")) == ("Raise Maximum Health to 41 for 100 Prestige?", 1000)
    assert ann.pick("Yes").receipt
    assert ann.do(f"pick {asked.token} Yes").refused
    assert (ann.value("health_max"), ann.value("prestige")) == (41, 900)


@pytest.mark.parametrize("typed", ["BUY  Health 2", "buy 2 health", "buy hp x2", "buy health_max +2"])
def test_a_purchase_is_read_as_people_type_it(ann, typed):
    ann.ok(typed)
    assert (ann.value("health_max"), ann.value("prestige")) == (42, 800)


def test_an_item_whose_name_starts_like_a_skill_comes_from_the_catalogue(table):
    ann = table.player("Ann", credits=100_000, prestige=1000)
    ann.ok("buy hacking deck")
    assert ("hacking_deck" in ann.sheet.character.items, ann.value("prestige")) == (True, 1000)


def test_the_price_list_names_tiers_and_lots(ann):
    told = ann.ok("prices").told
    assert "Skills 200, 400 above 60" in told
    assert "Credits 500 for a lot of 1,000" in told


@pytest.mark.parametrize("bundle", [1, 3, 10])
def test_a_total_equals_the_sum_of_its_steps(bundle):
    rate = Rate(cost=5, bundle=bundle, tiers=[Tier(over=20, cost=2), Tier(over=10, cost=9)])
    for start in range(-5, 25):
        reached = [start + bundle * step for step in range(1, 30)]
        steps = [2 if value > 20 else 9 if value > 10 else 5 for value in reached]
        assert [rate.total(start, n) for n in range(30)] == [sum(steps[:n]) for n in range(30)]


def test_a_price_for_nothing_known_is_a_mistake():
    data = merged(
        shipped_data("insilico"), {"mechanics": {"advancement": {"prices": {"skils": {"cost": 1}}}}}
    )
    with pytest.raises(InvalidRuleset, match="Did you mean skills"):
        build(data)
