"""The pool that players give from, and the GMs' checklist."""

import pytest

from hudserver.services.sheets import characters
from tests.menus import click
from tests.shared import prestige

ann, bob, gm = prestige.ann, prestige.bob, prestige.gm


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
