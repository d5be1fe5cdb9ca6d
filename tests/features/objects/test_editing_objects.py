"""Setting objects up by menu, page and API."""

import re

import pytest

from hudserver.features.objects.rules.settings import SETTINGS, standard
from hudserver.rules.loading import build, shipped_data, shipped_ids
from tests.shared.objects import Prop, api
from tests.table import Table
from tests.visitor import Visitor


def test_a_community_without_objects_has_no_button_or_tab_for_them(table):
    gail = table.gm()
    visitor = Visitor(table, gail)
    Prop(table, "gate")
    gail.ok("menu")
    with pytest.raises(AssertionError, match="No Objects"):
        gail.pick("GM…"), gail.pick("Objects")
    assert ">Objects<" not in visitor.get("/c/main/").text
    Prop(table, "door", "Vault")
    assert ">Objects<" in visitor.get("/c/main/").text


def test_a_gm_changes_and_revokes_an_object_by_clicks(table):
    gail, door = table.gm(), Prop(table, "door", "Vault")
    gail.ok("menu")
    for label in ("GM…", "Objects", "Vault", "Test", "Hacking", "Fail cooldown", "1h"):
        assert not gail.pick(label).refused
    shown = api(table, "GET", f"/{door.id}").json
    assert (shown["test"], shown["fail_cooldown"]) == ("hacking", "1h")
    gail.pick("Revoke")
    gail.pick("Yes")
    assert api(table, "GET").json["items"] == []


@pytest.mark.parametrize("game", shipped_ids())
def test_the_example_in_a_hint_can_be_typed_in_that_game(game):
    rules = build(shipped_data(game))
    for key in ("gives", "price", *(["sells"] if rules.spec.items else [])):
        examples = re.findall("“(.+?)”", SETTINGS[key].hint_for(rules).partition("For example")[2])
        assert examples
        assert all(standard(rules, key, each) for each in examples)


def test_the_menu_and_the_page_give_examples_in_the_games_own_goods(server):
    table = Table(server, "d20")
    gail, crate = table.gm(), Prop(table, "crate", "Chest")
    assert "“3: 20 XP; 1: Sword”" in gail.ok("object set chest gives").prompt
    assert "“3: 20 XP; 1: Sword”" in Visitor(table, gail).get(f"/c/main/objects/{crate.id}").text


def test_a_summary_says_how_a_door_opens(table):
    gail, _ = table.gm(), Prop(table, "door", "Vault", opens="fade")
    assert "opens by fading" in gail.ok("object edit vault").prompt


def test_two_objects_of_one_name_are_told_apart(table):
    gail, doors = table.gm(), [Prop(table, "door", "Cell") for _ in "12"]
    assert "Several objects" in gail.ok("object set cell modifier -5").prompt
    gail.pick(gail.menu.labels[1])
    assert {api(table, "GET", f"/{each.id}").json.get("modifier") for each in doors} == {None, -5}


def test_the_page_lists_changes_and_revokes_and_never_shows_a_key(table):
    door, gail = Prop(table, "door", "<u>Vault"), Visitor(table, table.gm())
    body, headers = door.request(table.player("Ann"))
    where = {"X-SecondLife-Region": "Plaza (256000, 256000)", "X-SecondLife-Local-Position": "(10.2, 20, 30)"}
    door.post(body, headers | where)
    table.wait(120)
    listing, address = gail.get("/c/main/objects").text, f"/c/main/objects/{door.id}"
    for shown in ("&lt;u&gt;Vault", "Plaza", "10, 20, 30", "2 minutes ago", "/object/v1/main"):
        assert shown in listing
    form = gail.get(address).text
    assert door.key not in listing + form
    seen = re.search('name="seen" value="(.+?)"', form)[1]
    assert "Did you mean" in gail.post(address, seen=seen, test="hackin").text
    assert "test hacking" in gail.post(address, seen=seen, test=" HACKING ", opens="fade").text
    assert "has changed since" in gail.post(address, seen=seen, test="tech").text
    assert "no objects yet" in gail.post(f"{address}/revoke").text


@pytest.mark.parametrize(
    ("setting", "typed", "cause"),
    [
        ("kind", "dor", "Did you mean door"),
        ("test", "credits", "not something that is rolled"),
        ("modifier", 5000, "1,000"),
        ("modifier", 1.5, "whole number"),
        ("range", "97", "1 to 96"),
        ("cooldown", "3 rounds", "length of time"),
        ("gives", "5 hacking", "not in Hacking"),
        ("gives", "0: knife", "weight"),
        ("gives", "101 knife", "1 to 100"),
        ("gives", "x" * 5000, "at most 1,000"),
        ("sells", "5 credits", "Give a price"),
        ("damage", "lots", "number or dice"),
        ("faction", "Nobody", "no faction"),
        ("rank", "Chief", "faction first"),
        ("destination", "over there", "Plaza/128/64/22"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(table, setting, typed, cause):
    response = api(table, "POST", **{"name": "Vault", "kind": "door", setting: typed})
    assert (response.status_code, cause in response.text, setting in response.text) == (422, True, True)
    assert api(table, "GET").json["items"] == []


def test_an_object_cannot_get_round_a_cap_on_awards(table):
    gail = table.gm()
    table.set(daily_award_cap=10)
    Prop(table, "job", "Dock")
    assert gail.do("object set Dock gives 500 prestige").refused


def test_the_pages_fit_a_desktop_and_a_phone(table, tab):
    Prop(table, "crate", "Scrap heap", gives="3: 2 salvage; 1: medkit; 2: nothing")
    tab.sign_in(operator=True)
    tab.goto("/c/main/objects")
    tab.check("objects")
    tab.get_by_role("link", name="Scrap heap").click()
    tab.check("object")


def test_a_capped_gm_cannot_lift_the_limits_of_an_object_that_pays_awards(table):
    gail = table.gm()
    Prop(table, "job", "Dock", gives="5 prestige", stock=1)
    table.set(daily_award_cap=10)
    for command in ("object set Dock cooldown none", "object set Dock weekly 9000", "object restock Dock"):
        assert "capped" in gail.do(command).refused
    gail.ok("object set Dock gives 5 credits")


def test_a_capped_gm_can_make_a_crate_in_a_game_with_no_money(server):
    table = Table(server, "fudge")
    table.set(daily_award_cap=10)
    assert "gives" not in table.gm().ok("object new crate Box").told


def test_a_setting_with_few_values_is_chosen_on_the_page_and_saving_keeps_the_rest(table, tab):
    gail = table.gm()
    gail.ok("faction create Night Watch")
    door = Prop(table, "door", "Vault", trigger="touch")
    tab.sign_in(gail)
    for choices in (
        {},
        {"Trigger": "Walking up to it", "Opens": "Signal its own script"},
        {"Test": "Hacking", "Difficulty": "Difficult", "Faction": "Night Watch"},
        {},
    ):
        tab.goto(f"/c/main/objects/{door.id}")
        for field, label in choices.items():
            tab.locator(f"select[name={field.lower()}]").select_option(label=label)
        tab.check("object")
        tab.get_by_role("button", name="Save the object").click()
        tab.wait_for_url("**/objects")
    shown = api(table, "GET", f"/{door.id}").json
    assert [shown[key] for key in ("trigger", "opens", "test", "difficulty")] == [
        "walk",
        "signal",
        "hacking",
        "difficult",
    ]
    assert "membership of Night Watch" in door.use(table.player("Ann")).said


@pytest.mark.parametrize("ruleset", shipped_ids())
def test_every_choice_on_the_page_is_stored_as_it_is_offered(ruleset):
    rules = build(shipped_data(ruleset))
    for key, setting in SETTINGS.items():
        for value in setting.choices(rules) if setting.choices and setting.exists(rules) else ():
            assert standard(rules, key, value) == value


def test_a_game_is_offered_only_the_kinds_and_settings_that_it_can_use(server):
    table = Table(server, "duel")
    gail, door = table.gm(), Prop(table, "door", "Cell")
    visitor = Visitor(table, gail)
    offered = visitor.get("/c/main/objects").text + str(gail.ok("object new").labels)
    assert "Hazard" in offered and "Vendor" not in offered and "Mission board" not in offered
    form, buttons = visitor.get(f"/c/main/objects/{door.id}").text, gail.ok("object edit Cell").labels
    for label in ("Test", "Modifier", "Faction", "Rank", "Needs", "Sells"):
        assert f"<span>{label}</span>" not in form and label not in buttons
    assert "<span>Price</span>" in form and "Price" in buttons
