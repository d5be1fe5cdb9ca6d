"""The staff's pages for the catalogue, house rules and settings."""

from io import BytesIO

import pytest

from hudserver.features.gear.pages import item_form
from hudserver.features.gear.service import catalogue
from hudserver.rules.loading import build
from hudserver.services.house_rules import revisions
from hudserver.services.settings import Settings
from tests.table import Table
from tests.visitor import Visitor
from tests.web.pages import GAMES, C, hidden, words

HOUSE = 'extends = "insilico"\nname = "Our Sim"\n'


@pytest.fixture
def admin(table):
    return Visitor(table, table.gm("Ada", role="admin"))


def items(table):
    return table.run(lambda game: game.rules.data.get("items", {}))


def rules_name(table):
    return table.run(lambda game: game.rules.name)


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
        ({"price": "500"}, "such as “Credits 5”"),
        ({"price": "Credits 5, credits 6"}, "names Credits twice"),
        ({"modifiers": "Hackng +5"}, "no number called “Hackng”"),
        ({"weapon.accuracy": "5"}, "weapon.damage"),
        ({"weight": "heavy"}, "whole number"),
    ],
)
def test_a_bad_item_is_refused_with_the_cause_and_what_was_typed(table, admin, fields, cause):
    shown = admin.post(f"{C}/catalogue/new", label="Charm", **fields)
    assert cause in words(shown)
    assert 'value="Charm"' in shown.text
    assert "charm" not in items(table)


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


def test_every_mistake_is_listed_and_the_text_is_kept(admin):
    source = HOUSE + 'colour = 1\n[[hud.buttons]]\nlabel = "Go"\ncommand = "flibber"\n'
    shown = admin.post(f"{C}/rules/try", source=source)
    assert shown.status_code == 422
    assert "<code>colour</code>" in shown.text
    assert "<code>hud.buttons.go.command</code>" in shown.text
    assert "Our Sim" in shown.text


def test_a_file_is_tried_then_applied_then_rolled_back(table, admin):
    before = rules_name(table)
    saved_by_notepad = HOUSE.replace("\n", "\r\n").encode("utf-8-sig")
    trial = admin.post(f"{C}/rules/try", source="", file=(BytesIO(saved_by_notepad), "house.toml"))
    assert rules_name(table) == before
    admin.post(f"{C}/rules/apply", source=hidden(trial, "source"), seen=hidden(trial, "seen"), note="Ours")
    assert admin.get(f"{C}/rules.toml").text == HOUSE
    assert rules_name(table) == "Our Sim"
    history = admin.post(f"{C}/rules/1", seen=hidden(admin.get(f"{C}/rules/1"), "seen"))
    assert "Revision 3 is in force" in history.text
    assert "Ours" in history.text
    assert rules_name(table) == before


def test_a_dry_run_from_before_another_change_applies_nothing(table, admin):
    seen = hidden(admin.post(f"{C}/rules/try", source=HOUSE), "seen")
    table.run(lambda game: revisions.apply(game, HOUSE.replace("Our", "Their")))
    for path in ("apply", "1"):
        assert "has changed since" in admin.post(f"{C}/rules/{path}", source=HOUSE, seen=seen).text
    assert rules_name(table) == "Their Sim"


def test_a_gm_reads_the_rules_and_cannot_change_them(table):
    gm = Visitor(table, table.gm())
    for path in ("rules/try", "rules/apply", "rules/1", "settings"):
        assert gm.post(f"{C}/{path}", source=HOUSE, seen="1", channel="5").status_code == 403


def test_saving_settings_changes_only_what_was_touched(table, admin):
    shown = admin.get(f"{C}/settings")
    was = {name: hidden(shown, f"was.{name}") for name in Settings.__struct_fields__}
    form = was | {f"was.{name}": text for name, text in was.items()}
    assert "Nothing was changed" in admin.post(f"{C}/settings", **form).text
    table.set(channel=7)
    refused = admin.post(f"{C}/settings", **form | {"approval": "yes", "roll_days": "0"})
    assert (refused.status_code, refused.text.count("aria-invalid")) == (422, 1)
    admin.post(f"{C}/settings", **form | {"approval": "yes", "award_cap": "1,000", "pass_on_equal": "no"})
    wanted = Settings(channel=7, approval=True, award_cap=1000, pass_on_equal=False)
    assert table.run(lambda game: game.settings) == wanted
