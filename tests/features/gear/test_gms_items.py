"""Items that GMs add to the catalogue."""

import pytest

from tests.shared.revisions import apply, roll_back


def test_a_gm_adds_an_item_by_menus_alone_and_a_player_buys_it(table):
    ann, gm = table.player("Ann"), table.gm()
    gm.do("menu")
    for label in ("GM…", "Manage…", "Catalogue", "Add"):
        gm.pick(label)
    gm.answer("Ann's Saw 2")
    for label in ("250", "Damage", "2d6", "Energy", "Melee", "Modifier", "Strength", "2"):
        assert not gm.pick(label).refused
    assert "250 Credits; 2d6 energy, Melee, Strength +2" in gm.pick("Save").told
    ann.ok("shop buy Ann's Saw 2")
    assert ann.value("credits") == 1250
    gm.do("item edit")
    for label in ("Gear", "Ann's Saw 2", "Plain", "Armour", "25%", "Kinetic"):
        assert not gm.pick(label).refused
    assert "(250 Credits; stops 25% kinetic)" in gm.pick("Save").told
    assert "GM" in ann.do("item add Gold 1").refused


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("item add Bone Saw 120 damage 1d8 melee", "“Bone Saw” (120 Credits; 1d8 damage, Melee)"),
        ("ITEM ADD Tin Hat, 1,200 credits, armor 3 mental", "“Tin Hat” (1,200 Credits; stops 3 mental)"),
        ('item add "9mm Tonic" for 2 salvage heals 1d6 mind', "(2 Salvage; restores 1d6 Mental)"),
        ("item add Club none damage 4 strength +2", "(not for sale; 4 damage, Strength +2)"),
        ("item edit pistol price 350 damage 14", "(350 Credits; 14 kinetic, Ranged Weapons, 12 rounds"),
        ("item add Pistol 5", "already an item"),
        ("item add Credits 5", "a number on the sheet"),
        ("item add Mk 2 Rifle 300", "needs quotes"),
        ("item add Saw -5", "price.credits"),
        ("item add Saw 5 damage lots", "weapon.damage"),
    ],
)
def test_an_item_is_typed_as_people_say_it_or_refused_with_the_cause(table, typed, told):
    answer = table.gm().do(typed)
    assert told in answer.told + answer.refused


def test_gms_items_outlast_uploads_even_one_that_they_do_not_fit(table):
    gm = table.gm()
    gm.ok("item add Lab Coat 40 physics +5"), gm.ok("item edit pistol price 1"), gm.ok("item remove knife")

    def items():
        return table.run(lambda game: game.rules.spec.items)

    report = apply(table, 'remove = ["values.physics"]\nitems.pistol.price.credits = 900')
    assert (report.items_set_aside, report.items_overriding) == (["lab_coat"], ["pistol", "knife"])
    assert items()["pistol"].price == {"credits": 1}
    assert not {"lab_coat", "knife"} & set(items())
    gm.ok("item reset pistol")
    assert items()["pistol"].price == {"credits": 900}
    roll_back(table, 1, keep_items=True)
    assert items()["lab_coat"].modifiers == {"physics": 5}
    roll_back(table, 1)
    assert "lab_coat" not in items()
    assert "knife" in items()


@pytest.mark.parametrize("name", ["Salt & Pepper", "Rope (long)", "Mk. II / B"])
def test_an_items_name_can_have_a_sign_beside_a_space(table, name):
    ann, gm = table.player("Ann"), table.gm()
    gm.ok(f'item add "{name}" 5')
    assert name in ann.ok(f'shop buy "{name}"').text
