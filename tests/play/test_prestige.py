"""The pool, the checklist, the price list and perks."""

import pytest

from hudserver.cases.runner import failure
from hudserver.cases.spec import read_cases
from hudserver.features.advancement.rules import Rate, Tier
from hudserver.rules.loading import InvalidRuleset, build, shipped_data
from hudserver.rules.toml_file import merged
from hudserver.services.sheets import characters
from tests.menus import click


@pytest.fixture
def ann(table):
    return table.player("Ann", "Mojo", prestige=1000, pool=50, hacking=59)


@pytest.fixture
def bob(table):
    return table.player("Bob", "Vera")


@pytest.fixture
def gm(table):
    return table.gm("Gail", "Warden", prestige=800)


def test_a_gift_by_menus_offers_only_what_the_pool_holds(table, ann, bob):
    assert click(ann, "Advance…", "Give", "Vera").labels[:5] == ["10", "20", "30", "50", "Other…"]
    ann.pick("20")
    assert ann.pick("Played well").said.startswith("Mojo gives Vera (“Played well”): 20 Prestige #")
    assert (ann.value("pool"), bob.value("prestige"), table.events()[0].kind) == (30, 20, "give")


def test_give_near_pays_all_or_none_as_each_prefers(table, ann, bob):
    cy = table.player("Cy")
    click(cy, "Advance…", "Receive as", "Pool")
    assert "takes 52" in ann.do("give near 26 riot").refused
    assert "into the pool for 1 of them" in ann.ok("give near 25 riot").said
    assert (ann.value("pool"), bob.value("prestige"), cy.value("pool"), cy.value("prestige")) == (
        0,
        25,
        25,
        0,
    )


def test_a_pool_never_pays_its_own_avatar_even_where_staff_may_favour_themselves(table, ann):
    table.set(staff_favour_self=True)
    table.run(lambda game: characters.create_by_staff(game, ann.key, "Alt", {"pool": 10}))
    table.run(lambda game: characters.create_by_staff(game, None, "Guard", {}))
    assert "your own character" in ann.do("give mojo 5 x").refused
    assert "no player" in ann.do("give guard 5 x").refused


@pytest.mark.parametrize(
    "typed",
    [
        "give bob -5 x",
        "give bob 0 x",
        "give bob 51 x",
        "buy health 0",
        "buy health -1",
        "buy health 1.5",
        "buy health 2 3",
        f"buy salvage {'9' * 900}",
        "buy salvage 999999999",
        "buy prestige",
        "buy pool",
        "buy luck",
        "buy helth",
        "buy 2",
        "buy perk 1",
        "fund bob 5 x",
        "inspire bob 5 x",
        "perk approve ann",
    ],
)
def test_a_refused_gift_or_purchase_changes_nothing(table, ann, bob, typed):
    before = table.events()
    assert ann.do(typed).refused
    assert table.events() == before


def test_the_inspired_award_from_their_pool_and_cannot_type_award(table, bob, gm):
    ivy = table.gm("Ivy", "Muse", role="inspired")
    gm.ok("fund ivy 100 for the season")
    assert "GM role" in ivy.do("award bob 10 x").refused
    click(ivy, "GM…", "Award", "Vera", "20", "Played well")
    assert (ivy.value("pool"), ivy.value("prestige"), bob.value("prestige")) == (80, 0, 20)


def test_the_checklist_menu_adds_up_hides_what_is_excluded_and_unticks(table, bob, gm):
    asked = click(gm, "GM…", "Award", "Vera", "Checklist…", "Took part", "Met goals")
    assert "Done: 20" in asked.labels
    assert not {"Learned", "Took part"} & set(asked.labels)
    gm.pick("◂ Back")
    for label in ("Learned", "Drama", "Done: 30"):
        gm.pick(label)
    assert (bob.value("prestige"), table.events()[0].reason) == (30, "Took part, Learned, Drama")


@pytest.mark.parametrize(
    "ticks", ["Took Part,DRAMA", "took_part drama", "took part ; drama,", "took part + drama"]
)
def test_a_typed_checklist_takes_any_separator(bob, gm, ticks):
    gm.ok(f"award bob for {ticks}")
    assert bob.value("prestige") == 20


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


def test_a_small_game_has_awards_and_prices_without_a_pool():
    game = {
        "name": "Small",
        "groups": {"stats": {"max": 5}, "other": {}},
        "values": {"wits": {"group": "stats"}, "xp": {"group": "other"}},
        "mechanics": {
            "awards": {"balance": "xp"},
            "advancement": {"currency": "xp", "prices": {"stats": {"cost": 3}}},
        },
    }
    steps = [
        {"by": "GM", "do": "award kit 10 x"},
        {"do": "buy wits 2", "values": {"Kit": {"wits": 2, "xp": 4}}},
        {"do": "give gm 1 x", "refused": "no “give”"},
    ]
    [case] = read_cases({"case": [{"name": "x", "characters": {"Kit": {}}, "steps": steps}]})
    assert failure(case, game) is None


def test_a_perk_waits_for_a_gm_who_was_not_there(table, ann):
    click(ann, "Advance…", "Buy", "Perk")
    assert ann.answer("Old friends").receipt
    table.wait(90 * 86_400)
    assert click(table.gm(), "GM…", "Rewards…", "Perks", "Mojo", "Approve").receipt
    [trait] = ann.sheet.character.traits.values()
    assert (trait.kind, trait.name, trait.tags, ann.value("prestige")) == (
        "background",
        "Old friends",
        ["positive"],
        200,
    )
    assert "already has" in ann.do("buy perk old FRIENDS").refused


def test_a_gm_approves_only_the_perk_that_they_read(ann, gm):
    ann.ok("buy perk Modest")
    assert "Modest" in gm.sync().told
    click(gm, "GM…", "Rewards…", "Perks", "Mojo")
    ann.ok("perk cancel")
    ann.ok("buy perk Invincible")
    assert "another perk" in gm.pick("Approve").refused
    gm.ok("perk reject ann too much")
    assert ("too much" in ann.sync().told, ann.value("prestige")) == (True, 1000)


def test_a_perk_needs_its_price_then_and_now_and_another_gm(ann, bob, gm):
    assert "takes 800" in bob.do("buy perk Rich").refused
    ann.ok("buy perk Rich")
    ann.ok("buy health 3")
    assert "takes 800" in gm.do("perk approve ann").refused
    gm.ok("buy perk Mine")
    assert "your own" in gm.do("perk approve gail").refused
    gm.ok("award ann 100 x")
    gm.ok("perk approve ann")
    assert gm.do("perk approve ann").refused
