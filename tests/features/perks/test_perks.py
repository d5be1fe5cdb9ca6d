from tests.menus import click
from tests.shared import prestige

ann, bob, gm = prestige.ann, prestige.bob, prestige.gm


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
