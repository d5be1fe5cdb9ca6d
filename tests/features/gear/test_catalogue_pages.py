import pytest
from playwright.sync_api import expect

from hudserver.features.gear.pages import item_form
from hudserver.features.gear.service import catalogue
from hudserver.rules.loading import build
from tests.table import Table
from tests.visitor import Visitor
from tests.web import admins
from tests.web.pages import GAMES, C, hidden, words

admin = admins.admin


def items(table):
    return table.run(lambda game: game.rules.data.get("items", {}))


@pytest.mark.parametrize("game", GAMES)
def test_typing_in_what_the_form_shows_makes_the_same_item(server, game):
    table = Table(server, game)
    gm = Visitor(table, table.gm())
    assert gm.post(f"{C}/catalogue/new", label="Odd Charm", price="Free", tags="Old, rare").history
    assert items(table)["odd_charm"] == {
        "house": True,
        "label": "Odd Charm",
        "price": {},
        "tags": ["old", "rare"],
    }
    rules = table.run(lambda game: game.rules)
    typed_in = {}
    for kind, item in rules.data["items"].items():
        shown = item_form.texts(rules, item)
        assert item_form.changes(rules, item, shown) == {}
        house = {"house": item.get("house", False)}
        typed_in[kind] = catalogue.patched(house, item_form.changes(rules, {}, shown))
    assert build(rules.data | {"items": typed_in}).spec.items == rules.spec.items


@pytest.mark.parametrize(
    "price", ["Credits 1,500, Prestige 2", "1500 credits,2 PRESTIGE", "credits: 1500; prestige=2,"]
)
def test_a_price_is_read_as_people_write_it(table, admin, price):
    admin.post(f"{C}/catalogue/new", label="Charm", price=price)
    assert items(table)["charm"]["price"] == {"credits": 1500, "prestige": 2}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"price": "plenty"}, "such as “Credits 5”"),
        ({"price": "Credits 5, credits 6"}, "names Credits twice"),
        ({"modifiers": "Hackng +5"}, "no number called “Hackng”"),
        ({"weapon.accuracy": "5"}, "Weapon › Damage: This is required"),
        ({"weight": "heavy"}, "whole number"),
    ],
)
def test_a_bad_item_is_refused_with_the_cause_and_what_was_typed(table, admin, fields, cause):
    shown = admin.post(f"{C}/catalogue/new", label="Charm", **fields)
    assert cause in words(shown)
    assert 'value="Charm"' in shown.text
    assert "charm" not in items(table)


def test_every_bad_field_is_marked_at_once_and_named_by_its_label(table, tab):
    tab.sign_in(table.gm())
    tab.goto(f"{C}/catalogue/new")
    for heading in ("Weapon", "Armour"):
        tab.locator("summary", has_text=heading).click()
    for label, text in {"Price": "plenty", "Bonus to hit": "5", "Percent stopped": "150"}.items():
        tab.get_by_label(label, exact=True).fill(text)
    tab.get_by_role("button", name="Add the item").click()
    for label in ("Name", "Price", "Damage", "Percent stopped"):
        expect(tab.get_by_label(label, exact=True)).to_have_attribute("aria-invalid", "true")
    expect(tab.get_by_role("alert")).to_contain_text("Armour › Percent stopped: This must be at most 100")
    expect(tab.locator("main")).not_to_contain_text("weapon.damage")
    tab.check("item-refused")


def test_an_edit_can_take_parts_away_and_never_overwrites_an_unseen_change(table, admin):
    path = f"{C}/catalogue/items/charm"
    admin.post(
        f"{C}/catalogue/new", label="Charm", modifiers="Hacking 5, Strength -5", **{"weapon.damage": "1d6"}
    )
    seen = hidden(admin.get(path), "seen")
    admin.post(path, seen=seen, modifiers="Hacking 6", **{"weapon.damage": ""})
    assert "has changed since" in admin.post(path, seen=seen, modifiers="").text
    assert items(table)["charm"] == {"house": True, "label": "Charm", "modifiers": {"hacking": 6}}


def test_a_removed_item_is_listed_and_can_be_brought_back(table, admin):
    kind = next(iter(items(table)))
    assert "Removed or set aside" in admin.post(f"{C}/catalogue/items/{kind}/remove").text
    assert kind not in items(table)
    admin.post(f"{C}/catalogue/items/{kind}/reset")
    assert kind in items(table)


def test_a_bare_price_is_in_the_games_money_and_a_shelf_is_found_in_any_case(table, admin):
    admin.post(f"{C}/catalogue/new", label="Zip Gun", category="Guns")
    admin.post(f"{C}/catalogue/new", label="Charm", price="250", category=" guns")
    assert (items(table)["charm"]["price"], items(table)["charm"]["category"]) == ({"credits": 250}, "Guns")


def test_the_form_says_which_skill_a_weapon_without_one_uses(admin):
    assert "None: uses Ranged Weapons" in admin.get(f"{C}/catalogue/new").text
