"""What new characters and NPCs own, and being offered Equip after a purchase."""

import pytest

from hudserver.cases.check import check_ruleset
from hudserver.features.creation.rules.draft import Draft
from hudserver.features.creation.rules.mechanic import plan_of
from hudserver.features.npcs.rules import templates_of
from hudserver.rules.inventory import equipped, owned
from hudserver.rules.loading import build, shipped_data, shipped_ids
from hudserver.services.house_rules import revisions
from hudserver.services.sheets import roster
from tests.table import Table

PRESETS = [(game, key) for game in shipped_ids() for key in shipped_data(game)["presets"]]
CURRENCY = {"insilico": "credits", "fsrpg": "money", "cyno": "money"}


def house_rules(table, text, game="insilico"):
    table.run(lambda each: revisions.apply(each, f'extends = "{game}"\n{text}'))


def kinds(sheet):
    return [each.item.kind for each in owned(sheet) for _ in range(each.item.count)]


@pytest.mark.parametrize(("game", "preset"), [each for each in PRESETS if each[0] not in CURRENCY])
def test_without_a_shop_a_preset_is_given_its_gear_in_use(server, game, preset):
    ann = Table(server, game).avatar("Ann")
    told, sheet = ann.ok(f"create {preset} Ann").told, ann.sheet
    wanted = sheet.rules.spec.presets[preset].items
    assert "gear" not in shipped_data(game)["mechanics"]
    assert ("Gear: " in told) == bool(wanted)
    assert kinds(sheet) == [each.item.kind for each in equipped(sheet)] == wanted
    assert all(sheet.value(pool) == sheet.maximum(pool) for pool in sheet.rules.pools)


@pytest.mark.parametrize(("game", "preset"), [each for each in PRESETS if each[0] in CURRENCY])
def test_a_preset_starts_with_its_gear_in_use_and_paid_for(server, game, preset, monkeypatch):
    ann = Table(server, game).avatar("Ann")
    monkeypatch.setattr(server.dice, "roll", lambda sides: min(sides, 4))
    assert "Gear: " in ann.ok(f"create {preset} Ann").told
    sheet, money = ann.sheet, CURRENCY[game]
    wanted = sheet.rules.spec.presets[preset].items
    price = sum(sheet.rules.spec.items[kind].price[money] for kind in wanted)
    start = {"insilico": 2000 if preset == "fixer" else 1500, "fsrpg": 100, "cyno": 120}[game]
    assert (kinds(sheet), sheet.value(money)) == (wanted, start - price)
    assert equipped(sheet)[0].item.kind == wanted[0]
    assert all(sheet.value(pool) == sheet.maximum(pool) for pool in sheet.rules.pools)


def test_gear_that_the_dice_rule_out_is_left_out_and_the_player_is_told(server, monkeypatch):
    ann = Table(server, "cyno").avatar("Ann")
    monkeypatch.setattr(server.dice, "roll", lambda _: 1)
    assert "Sword is left out: it needs Strength 9" in ann.ok("create fighter Ann").told
    assert (kinds(ann.sheet), ann.value("money")) == (["dagger"], 20)


def test_house_rules_may_remove_or_reprice_what_a_preset_buys(table):
    house_rules(table, 'remove = ["items.armoured_vest"]\nitems.pistol.price.credits = 1501')
    ann = table.avatar("Ann")
    told = ann.ok("create enforcer Ann").told
    assert "Pistol is left out: it costs 1,501 Credits, with 1,500 left" in told
    assert "Armoured Vest is left out: it is not in the catalogue" in told
    assert ann.value("credits") == 1420


def test_without_creation_steps_a_preset_still_buys_its_gear(table):
    presets = ", ".join(f'"presets.{key}"' for key in shipped_data("insilico")["presets"])
    house_rules(table, f'remove = ["mechanics.creation", {presets}]\npresets.cop.items = ["pistol"]')
    ann = table.avatar("Ann")
    ann.ok("create cop Ann")
    assert (equipped(ann.sheet)[0].label, ann.value("credits")) == ("Pistol", 1200)


def test_a_draft_from_a_preset_can_keep_its_money_instead(table):
    ann = table.avatar("Ann")
    for step in ("preset hacker", "name Ann", "starting gear no gear", "finish"):
        ann.ok(f"draft {step}")
    assert (kinds(ann.sheet), ann.value("credits")) == ([], 1500)


def test_starting_money_reaches_neither_existing_characters_nor_those_that_staff_make(server):
    assert Table(server, "fsrpg").player("Ann").value("money") == 0


def test_the_audit_accepts_a_presets_gear_only_where_it_was_paid_for():
    rules = build(shipped_data("insilico"))
    plan = plan_of(rules)
    choices = plan.seeded(rules.spec.presets["enforcer"]).choices | {"name": {"name": "Ann"}}
    sheet = plan.work_out(Draft(choices)).sheet
    assert plan.audit(sheet) == []
    sheet.character.values["credits"] = 1500
    assert "budget" in {each.rule for each in plan.audit(sheet)}


def test_the_check_names_a_misspelt_item_in_a_preset(tmp_path):
    (tmp_path / "rules.toml").write_text('extends = "insilico"\npresets.hacker.items = ["pistl"]')
    [note] = check_ruleset(str(tmp_path / "rules.toml"), compare=False).notes
    assert all(text in note for text in ("presets.hacker.items", "not in the catalogue", "mean pistol"))


@pytest.mark.parametrize(("game", "pocket"), [("insilico", 50), ("fsrpg", 10), ("cyno", 10)])
def test_every_npc_carries_pocket_money(server, game, pocket):
    table = Table(server, game)
    gm = table.gm()
    for key in table.run(lambda each: templates_of(each.rules)):
        gm.ok(f"npc new {key} 1 N{key}")
        sheet = table.run(lambda each, key=key: roster.need_who(each, f"N{key}"))
        assert sheet.value(CURRENCY[game]) == pocket


def test_a_template_may_state_its_own_money(table):
    house_rules(table, "mechanics.npcs.templates.guard.values.credits = 900")
    table.gm().ok("npc new guard")
    assert table.run(lambda game: roster.need_who(game, "Guard")).value("credits") == 900


def test_equip_is_offered_after_any_purchase_that_is_not_a_spare(table):
    ann = table.player("Ann")
    assert "Equip it" in ann.ok("buy pistol").labels
    assert "equips Pistol" in ann.pick("Equip it").told
    assert [ann.ok(f"buy {kind}").labels for kind in ("pistol", "medkit")] == [[], []]


def test_the_offer_names_what_would_be_put_away(server):
    ann = Table(server, "cyno").player("Ann", items=["dagger"], money=100)
    assert "in place of Dagger" in ann.ok("buy sword").prompt
