"""The Rules page's forms, which are generated from the specs."""

import html
import re

import pytest
from playwright.sync_api import expect

from hudserver.features.creation.rules.mechanic import plan_of
from hudserver.rules.loading import build, shipped_data, shipped_ids
from hudserver.rules.mechanic import registry
from hudserver.rules.rewriting import rewritten, whole_rules
from hudserver.rules.toml_file import notes_in
from hudserver.services.house_rules import revisions
from hudserver.shipped import RULESETS_DIR
from hudserver.web.pages.game_cards import game_cards
from hudserver.web.pages.rule_forms import controls, editing, help_texts, places
from hudserver.web.pages.rule_forms.fields import entry, fields_of
from tests.table import Table
from tests.visitor import Visitor
from tests.web.pages import C, words

DUEL = 'extends = "duel"\n'


@pytest.fixture
def table(server):
    return Table(server, "duel")


@pytest.fixture
def admin(table):
    return Visitor(table, table.gm("Ada", role="admin"))


def carried(page):
    found = re.findall(r'name="(source|seen|at|previewed)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in found}


def send(admin, at, source=DUEL, rule=None, **buttons):
    fields = {f"rule.{name}": text for name, text in (rule or {}).items()}
    return admin.post(f"{C}/rules/forms", source=source, at=at, **fields, **buttons)


def every_place(place):
    yield place
    for field in place.fields():
        if field.has_own_form and entry(place.data, field.path) is not None:
            yield from every_place(place.inner(field.path))


@pytest.mark.parametrize("game", shipped_ids())
@pytest.mark.slow
def test_typing_in_what_every_form_shows_gives_the_same_game(game):
    rules, data = build(shipped_data(game)), whole_rules(f'extends = "{game}"')
    for place in every_place(places.top(data)):
        for field in place.fields():
            if not field.has_own_form and (value := entry(place.data, field.path)):
                shown = controls.control(rules, field, value).text
                place.data[int(field.path) if isinstance(place.data, list) else field.path] = (
                    controls.value_of(rules, field, shown)
                )
    again = build(data)
    for new, old in zip(again.mechanics, rules.mechanics, strict=True):
        assert plan_of(again).steps == plan_of(rules).steps if old.key == "creation" else new == old
    for name in ("values", "pools", "tests", "items", "presets", "races", "hud", "wording"):
        assert getattr(again.spec, name) == getattr(rules.spec, name)


@pytest.mark.parametrize("key", registry())
@pytest.mark.slow
def test_every_mechanic_has_a_form(admin, key):
    assert admin.get(f"{C}/rules/forms", at=f"mechanics.{key}").status_code == 200


def test_every_field_has_help_and_help_names_only_fields_that_exist():
    def family(spec):
        return [spec, *(each for child in spec.__subclasses__() for each in family(child))]

    registry()
    specs = {help_texts.home_of(each): each for each in reversed(family(places.RulesetSpec.__mro__[1]))}
    for home, table in help_texts.every_table().items():
        assert {name for name in table if name[0] != "_"} <= set(specs[home].__struct_encode_fields__), home
    for home in help_texts.every_table():
        assert all(each.hint for each in fields_of(specs[home]) if each.path != "format"), home


@pytest.mark.parametrize("game", shipped_ids())
@pytest.mark.slow
def test_each_game_has_a_card_and_a_preview(server, game):
    card = next(each for each in game_cards() if each.id == game)
    assert len(card.lines) == 2
    assert "Ash rolls" in card.sample_roll
    table = Table(server, game)
    page = Visitor(table, table.gm(role="admin")).get(f"{C}/rules/forms", at="values")
    assert "<meter" in page.text


@pytest.mark.parametrize(
    "source",
    [
        (RULESETS_DIR / "duel" / "ruleset.toml").read_text(),
        '# Ours\nExtends = "duel" # A\npools.health.max = 4 # tough\nactions.heal.uses = 1\npools.health.min = 0\n',
        'extends = "duel"\nremove = "presets.fighter.text"\n# Before\n[actions.guard]\ntext = "#1" # why\n'
        "# About health\n[Pools.Health]\nMax = 4\n",
    ],
)
def test_a_file_keeps_its_notes_through_the_forms(source):
    wanted = whole_rules(source)
    assert rewritten(source, wanted) == source
    wanted["pools"]["health"] |= {"max": 9, "label": "Grit"}
    wanted["effects"]["poison"] = {"damage": 1}
    wanted["hud"]["buttons"][0]["label"] = "Strike"
    del wanted["actions"]["guard"], wanted["pools"]["health"]["every"], wanted["hud"]["buttons"][2]
    text = rewritten(source, wanted)
    assert whole_rules(text) == wanted
    assert sorted(notes_in(text)) == sorted(notes_in(source))


def test_a_change_is_shown_in_words_with_its_odds_and_what_it_does_to_sheets(table, admin):
    table.player("Ann")
    page = send(admin, "actions.attack", rule={"ties": "defender"})
    assert "Actions › Attack › Ties go to is now “Defender”, not “Reroll”." in words(page)
    assert "47.5%" in page.text
    assert "Fighter A won" in page.text
    assert "affects 1 of 1" in send(admin, "pools.health", rule={"max": "5"}).text
    assert table.run(lambda game: game.community.revision.number) == 1


def test_every_bad_field_is_marked_and_keeps_what_was_typed(admin):
    page = send(admin, "actions.heal", rule={"uses": "lots", "targets": "all", "heal": "2"}, go="pools")
    assert (page.status_code, page.text.count('aria-invalid="true"')) == (422, 2)
    assert 'value="lots"' in page.text
    assert whole_rules(carried(page)["source"])["actions"]["heal"]["heal"] == 2


def test_only_a_sound_draft_that_was_previewed_under_the_present_rules_is_applied(table, admin):
    def apply(page, **fields):
        return admin.post(f"{C}/rules/forms", apply="yes", **carried(page), **fields)

    faulty = apply(send(admin, "pools.health", rule={"max": "muscle"}))
    assert "Pools › Health › Maximum" in faulty.text
    unseen = apply(faulty, **{"rule.max": "5"})
    assert "apply again" in unseen.text
    table.run(lambda game: revisions.apply(game, DUEL + 'name = "Theirs"'))
    stale = apply(unseen)
    assert "has changed since" in stale.text
    assert "Revision 3 is in force" in apply(stale).text


def test_a_shipped_entry_can_be_removed_and_a_name_is_not_used_twice(admin):
    source = carried(send(admin, "mechanics.npcs.templates.ruffian", remove="yes"))["source"]
    assert list(whole_rules(source)["mechanics"]["npcs"]["templates"]) == ["champion"]
    assert "has GUARDED already" in send(admin, "effects", add="yes", new_name="GUARDED").text


@pytest.mark.parametrize("game", shipped_ids())
@pytest.mark.parametrize("own_file", [False, True])
@pytest.mark.slow
def test_every_list_can_be_put_in_another_order(game, own_file):
    source = (RULESETS_DIR / game / "ruleset.toml").read_text() if own_file else f'extends = "{game}"'
    data = whole_rules(source)
    paths = [each.path for each in every_place(places.top(data)) if each.movable]
    for path in reversed(paths):
        place = places.find(data, path)
        editing.move(place, place.fields()[0].path, "")
    text = rewritten(source, data)
    again = whole_rules(text)
    assert again == data
    for path in paths:
        assert list(places.find(again, path).data or ()) == list(places.find(data, path).data or ()), path
    assert sorted(notes_in(text)) == sorted(notes_in(source))


def test_a_new_order_of_difficulties_is_previewed_and_comes_into_force(server):
    table = Table(server, "insilico")
    admin = Visitor(table, table.gm(role="admin"))
    key, test = next(iter(table.run(lambda game: game.rules.spec.tests).items()))
    first, *middle, last = test.difficulties
    at = f"tests.{key}.difficulties"
    page = send(admin, at, 'extends = "insilico"', move="yes", moved=last, before=first)
    assert "Difficulties has a new order" in words(page)
    admin.post(f"{C}/rules/forms", apply="yes", **carried(page))
    assert list(table.run(lambda game: game.rules.spec.tests[key].difficulties)) == [last, first, *middle]


def test_a_removed_button_is_one_change_and_a_move_needs_an_entry(admin):
    page = words(send(admin, "hud.buttons.0", remove="yes"))
    assert "Buttons › Attack is removed" in page
    assert "is now" not in page
    assert "Choose which entry" in words(send(admin, "hud.buttons", move="yes", moved="12"))


def test_a_bare_price_is_in_the_only_balance_of_a_game_without_money(admin):
    page = send(admin, "items.potion", DUEL + "[items.potion]", rule={"price": "250"})
    assert whole_rules(carried(page)["source"])["items"]["potion"]["price"] == {"xp": 250}


def test_a_formula_takes_a_stat_by_its_new_name(admin):
    source = DUEL + 'pools.health.label = "Life Force"'
    page = send(admin, "actions.attack", source, rule={"against": "1d20 + target.life force"})
    assert whole_rules(carried(page)["source"])["actions"]["attack"]["against"] == "1d20 + target.health"
    assert "To put right" not in page.text


@pytest.mark.parametrize(
    ("label", "name"),
    [("Life Force", "Life Force"), ("Sève", "Sève"), ("Life-blood", "health"), ("XP", "health")],
)
def test_a_formula_shows_a_stat_by_its_new_name_unless_that_could_mislead(admin, label, name):
    source = DUEL + f'pools.health.label = "{label}"\nactions.attack.against = "1d20 + target.health"'
    page = send(admin, "actions", source, go="actions.attack")
    assert f'value="1d20 + target.{name}"' in page.text
    page = send(admin, "actions.attack", source, rule={"against": f"1d20 + target.{name} + 1"})
    assert whole_rules(carried(page)["source"])["actions"]["attack"]["against"] == "1d20 + target.health + 1"


def test_a_new_entry_offers_the_values_that_it_can_have(admin):
    assert '<option value="health">Health' in send(admin, "damage_types").text
    page = send(admin, "damage_types", add="yes", new_name="Fire", new_value="health")
    assert whole_rules(carried(page)["source"])["damage_types"] == {"fire": "health"}


def test_buttons_are_moved_on_their_form(table, tab):
    tab.sign_in(table.gm("Ada", role="admin"))
    tab.goto(f"{C}/rules/forms?at=hud.buttons")
    tab.get_by_text("Change the order").click()
    tab.locator("[name=moved]").select_option(label="Sheet")
    tab.locator("[name=before]").select_option(label="Before Heal")
    tab.get_by_role("button", name="Move it").click()
    expect(tab.get_by_text("has a new order: Attack, Sheet, Heal, Guard")).to_be_visible()
    tab.emulate_media(color_scheme="dark")
    tab.check("rules-order")
    tab.get_by_role("button", name="Apply these rules").click()
    expect(tab.get_by_role("status")).to_contain_text("Revision 2 is in force")
    assert table.run(lambda game: game.rules.spec.hud.buttons[1].label) == "Sheet"


def test_leaving_any_view_of_an_unapplied_draft_asks_first(table, tab):
    def press(name):
        with tab.expect_navigation():
            tab.get_by_role("button", name=name).click()

    def leave():
        with tab.expect_event("dialog"):
            tab.get_by_role("link", name="Roster").click(no_wait_after=True)

    asked = []
    tab.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    tab.sign_in(table.gm("Ada", role="admin"))
    tab.goto(f"{C}/rules/forms?at=actions.attack")
    tab.get_by_label("Roll", exact=True).click()
    tab.goto(f"{C}/rules")
    tab.get_by_label("Rules file").fill(DUEL + 'name = "Ours"')
    leave()
    for button in ("Check and try", "Back to editing", "Show as forms"):
        press(button)
        leave()
    press("Apply these rules")
    tab.get_by_role("link", name="Roster").click()
    expect(tab.get_by_role("heading", name="Roster")).to_be_visible()
    assert asked == ["beforeunload"] * 4


def test_a_file_that_cannot_be_read_stays_in_the_file_view(admin):
    page = send(admin, "", DUEL + "# Mine\nname = Ours")
    assert "Line 3" in page.text
    assert "# Mine" in page.text


def test_a_newcomer_makes_duel_their_own(table, tab):
    def press(*names):
        for name in names:
            with tab.expect_navigation():
                tab.get_by_role("button", name=name, exact=True).first.click()

    def fill(label, text):
        tab.get_by_label(label, exact=True).fill(text)

    def add(section, name):
        press(section)
        fill("Name of a new one", name)
        press("Add")

    tab.sign_in(table.gm("Ada", role="admin"))
    tab.goto(f"{C}/rules")
    tab.get_by_role("link", name="Pools").click()
    press("Health")
    fill("Name", "Vigour")
    expect(tab.get_by_text("Health is now called Vigour")).to_be_visible()
    press("Attributes and skills", "XP")
    fill("Name", "Renown")
    add("Effects", "Poison")
    fill("Damage", "1")
    fill("Lasts", "2 rounds")
    press("Show as a file")
    file = tab.get_by_label("Rules file")
    file.fill("# Our first rules\n" + file.input_value())
    expect(tab.locator(".line-numbers")).to_contain_text(str(file.input_value().count("\n") + 1))
    tab.check("rules-file")
    press("Show as forms")
    add("Items and prices", "Healing potion")
    fill("Restores", "2")
    press("Presets", "Fighter")
    fill("Starting items", "Healing potion")
    press("Actions", "Attack")
    tab.get_by_label("Ties go to").select_option(label="Defender")
    fill("Gives the effect", "poison")
    expect(tab.get_by_text("Gives the effect is now “Poison”")).to_be_visible()
    expect(tab.get_by_role("row", name="Hit")).to_contain_text("47.5%")
    tab.check("rules-forms")
    press("Apply these rules")
    expect(tab.get_by_role("status")).to_contain_text("Revision 2 is in force")
    assert tab.get_by_label("Rules file").input_value().startswith("# Our first rules")

    ann, bob = table.avatar("Ann"), table.avatar("Bob")
    for player in (ann, bob):
        player.ok("create")
        player.pick("Fighter")
        player.answer(player.name)
    assert "Renown" in ann.ok("sheet").text
    ann.ok("fight Bob")
    bob.ok("accept", "d20:15 d20:3")
    assert "miss" in ann.ok("attack Bob", "d20:9 d20:9").said
    assert "Poison" in bob.ok("attack Ann", "d20:12 d20:9").said
    assert ann.value("health") == 1
    assert "Vigour 3/3" in ann.ok("use healing potion").said
