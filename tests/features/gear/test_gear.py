import pytest

from hudserver.rules.loading import build, shipped_data
from tests.shared.gear import click, items, wear_down

CATALOGUE = build(shipped_data("insilico")).spec.items


def test_every_shipped_item_can_be_had_and_put_to_use(table):
    doc, gm = table.player("Doc"), table.gm()
    gm.ok("seller approve Doc all")
    ann = table.player("Ann", credits=100_000, nano_packs=20, strength=30, health=1, mental=1)
    for kind, spec in CATALOGUE.items():
        before = ann.sheet.values()
        assert ("house content" in ann.ok(f"shop {kind}").prompt) == spec.house
        if spec.augments:
            doc.ok(f"install Ann {kind}")
            ann.ok("accept")
        else:
            ann.ok(f"buy {kind}")
            if spec.equippable or spec.usable:
                ann.ok(f"{'use' if spec.usable else 'equip'} {kind}")
        after = ann.sheet.values()
        assert before["credits"] - after["credits"] == spec.price["credits"]
        assert (after["nano_packs"] < before["nano_packs"]) == spec.augments
        for key, amount in (spec.boost.modifiers if spec.boost else spec.modifiers).items():
            assert after[key] - before[key] >= amount
        assert all(after[pool] > before[pool] for pool in spec.restores)
        if spec.usable:
            assert kind not in items(ann)
            continue
        assert items(ann)[kind].equipped == spec.equippable
        if spec.weapon and spec.weapon.capacity:
            wear_down(ann, kind, shots_fired=1)
            ann.ok(f"reload {kind}")
            assert after["credits"] - ann.value("credits") == spec.weapon.ammo_price["credits"]
            assert not items(ann)[kind].shots_fired
        if spec.augments:
            ann.ok(f"uninstall {kind}")
        ann.ok(f"discard {kind}")
    assert not items(ann)


def test_shopping_and_equipping_work_by_menus_alone(table):
    ann = table.player("Ann")
    ann.do("menu")
    assert "300 Credits; 12 kinetic" in click(ann, "Gear…", "Shop", "Guns").prompt
    click(ann, "Pistol")
    offer = ann.menu
    assert click(ann, "Buy").receipt
    assert ann.do(f"pick {offer.token} Buy").refused
    click(ann, "Equip it")
    assert ann.value("credits") == 1200
    assert "Equipped: Pistol (12/12 rounds)" in ann.do("sheet").told


@pytest.mark.parametrize("words", ["2 medkits", "MEDKIT 2", "medkit x2", "2x  Medkit", '"medkit" 2'])
def test_an_item_and_its_count_are_taken_as_people_type_them(table, words):
    ann = table.player("Ann")
    ann.ok(f"shop buy {words}")
    assert items(ann)["medkit"].count == 2


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("shop buy pistl", "Did you mean Pistol"),
        ("shop buy medkit 0", "from 1 to"),
        ("shop buy medkit -1", "from 1 to"),
        ("shop buy knife 99999999999999", "from 1 to"),
        ("equip shotgun", "has no Shotgun"),
        ("use pistol", "Equip it instead"),
        ("reload pistol", "already fully loaded"),
        ("repair pistol", "not damaged"),
        ("discard pistol 2", "has 1 Pistol"),
        ("pay Bo -5", "from 1 to"),
        ("pay Bo 1501", "has 1,500 Credits"),
        ("pay Bo 5 salvge", "Did you mean Salvage"),
        ("pay Ann 5", "other than yourself"),
        ("trade Bo nothing for nothing", "needs something"),
        ("trade Bo 2 pistols for nothing", "has 1 Pistol"),
        ("trade Bo 1000 credits and 1000 credits for nothing", "this takes 2,000"),
        ("trade Bo pistol for knife", "Bo has no Knife"),
        ("grant Bo pistol Loot", "GM role"),
        ("seller approve Bo all", "GM role"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(table, command, cause):
    ann, _ = table.player("Ann", items=["pistol"]), table.player("Bo")
    before = table.events()
    assert cause in ann.do(command).refused
    assert table.events() == before


@pytest.mark.parametrize("command", ["buy knife", "pay Bo 5", "discard pistol", "use reflex stim"])
def test_typed_spending_waits_for_one_click(table, command):
    ann, _ = table.player("Ann", items=["pistol", "reflex_stim"]), table.player("Bo")
    before = table.events()
    ann.ok(command, via="chat")
    assert table.events() == before
    assert click(ann, "Yes").receipt


def test_repair_spends_the_salvage_whatever_the_die(table):
    ann = table.player("Ann", items=["armoured_vest"], salvage=2)
    wear_down(ann, "armoured_vest", wear=50)
    assert "no better" in ann.ok("repair armoured vest", dice="d100:40").said
    assert (ann.value("salvage"), items(ann)["armoured_vest"].wear) == (1, 50)
    ann.ok("repair armoured vest", dice="d100:39")
    assert (ann.value("salvage"), items(ann)["armoured_vest"].wear) == (0, 0)
    wear_down(ann, "armoured_vest", wear=1)
    assert "has 0 Salvage" in ann.do("repair armoured vest", dice="").refused


def test_a_gm_grants_and_takes_with_a_reason_but_not_for_their_own_character(table):
    ann, gm = table.player("Ann"), table.gm("Gail", "Boss")
    gm.do("menu")
    click(gm, "GM…", "Rewards…", "Gear", "Grant", "Ann", "Supplies", "Medkit", "5", "Loot")
    gm.do("take")
    click(gm, "Ann", "Medkit", "1", "Confiscated")
    gm.ok("grant Ann 500 credits Job paid")
    gm.ok("take Ann 100 credits Fine")
    gm.ok("grant Ann cyber brain Prize")
    assert (items(ann)["medkit"].count, ann.value("credits"), ann.value("barrier")) == (4, 1900, 0)
    assert [each.reason for each in table.events(kind="grant")] == ["Prize", "Job paid", "Loot"]
    assert "cannot be paid" in gm.do("grant Ann 5 prestige Why not").refused
    for command in ("grant Boss pistol Mine", "seller approve Boss all"):
        assert "your own character" in gm.do(command).refused


def test_an_amount_with_a_currency_sign_is_the_games_money(table):
    ann, gm = table.player("Ann", credits=0, items=["pistol"]), table.gm()
    for command in ("grant ann $500 job", "grant ann $20 credits tip", "take ann $100 pistol licence"):
        gm.ok(command)
    assert (ann.value("credits"), list(ann.sheet.character.items)) == (420, ["pistol"])
