"""Changing the rules under characters, fights, offers and menus that already exist."""

import pytest

from hudserver.errors import Forbidden, Refusal
from hudserver.features.missions import service as missions
from hudserver.features.scenes.service.scenes import LAPSE_SECONDS
from hudserver.rules.loading import shipped_data
from hudserver.services.actor import Actor
from hudserver.services.documents import CHARACTER
from hudserver.services.house_rules import revisions, ruleset_texts
from hudserver.services.server import Server
from hudserver.store.store import Store
from tests.shared.revisions import apply, roll_back

ANN_FIRST = "d100:80 d100:20"
HIT = "d100:30 d100:90"
KARMA = 'values.karma = {{ group = "balances", default = {} }}'
NO_FIGHTS = 'remove = ["mechanics.contested_combat", "items.pistol"]'


def effects(report):
    return {(each.kind, each.key): each.text for sheet in report.impact.sheets for each in sheet.effects}


def ledger(player, key):
    events = player.table.events(character=player.sheet.id)
    return sum(change.delta for event in events for change in event.changes if change.field == key)


def test_another_worker_and_a_worn_hud_follow_a_change_at_once(table, server):
    ann = table.player("Ann")
    other = Server(Store(server.store.client), server.dice, server.clock)
    assert other.run("main", Actor(), lambda game: game.rules.name) == "Insilico"
    apply(table, 'name = "Docks"\nhud.buttons = [{ label = "Sneak", command = "roll sneaking" }]')
    assert other.run("main", Actor(), lambda game: game.rules.name) == "Docks"
    assert ann.sync().last("buttons")[::3] == ["Sneak"]


def test_a_dry_run_says_what_the_change_then_does_and_changes_nothing(table):
    ann = table.player("Ann", race="clone", items=["knife"], hacking=80, pilot=30)
    table.player("Bo", strength=1, endurance=1)
    rules = """remove = ["items.knife", "races.clone", "presets.pilot", "values.pilot"]
        pools.health.max = "endurance"
        values.hacking.max = 70"""
    dry = apply(table, rules, dry_run=True, listed=1)
    assert (dry.applied, dry.revision, dry.impact.affected, len(dry.impact.sheets)) == (False, 1, 2, 1)
    found = effects(dry)
    assert found["changed", "health_max"] == "Maximum Health 45 → 20"
    assert found["over_maximum", "health"] == "Health is cut from 45 to its maximum, 20"
    assert {
        ("unknown_item", "knife"),
        ("unknown_race", "clone"),
        ("unknown_value", "pilot"),
        ("out_of_range", "hacking"),
    } < set(found)
    assert ann.value("health") == 45
    assert not table.events(kind="ruleset")

    assert apply(table, rules, listed=1).impact == dry.impact
    assert (ann.value("health"), ledger(ann, "health"), ann.value("hacking")) == (20, 20, 80)
    ann.ok("sheet"), ann.ok("inventory"), ann.ok("damage 1")
    assert roll_back(table, 1).revision == 3
    assert (ann.value("pilot"), ann.value("health_max"), ann.value("language")) == (30, 45, 25)
    assert ann.sheet.character.items["knife"].equipped


def test_a_trait_whose_mechanic_is_dropped_is_reported(table):
    table.player("Ann")
    table.gm().ok("achievement grant Ann Survivor")
    assert (
        "Survivor"
        in effects(apply(table, 'remove = ["mechanics.achievements"]'))["unknown_trait", "achievements"]
    )


def test_a_value_added_later_starts_at_the_default_it_came_with_however_late_the_sheet_is_opened(table):
    early, late = table.player("Ann"), table.player("Bo")
    apply(table, KARMA.format(5))
    assert "Karma +5" in early.sync().told + early.sync().told
    assert not effects(apply(table, KARMA.format(9)))
    ids = table.run(lambda game: [game.avatar(late.key).active])
    assert table.run(lambda game: game.listed(game.tx.browse(CHARACTER, ids)[0]).value("karma")) == 5
    assert [(each.value("karma"), ledger(each, "karma")) for each in (early, late)] == [(5, 5), (5, 5)]
    assert table.player("Cy").value("karma") == 9


def test_a_changed_default_moves_no_balance_not_even_a_zero(table):
    ann = table.player("Ann")
    assert not effects(apply(table, "values.salvage.default = 7\nvalues.credits.default = 10"))
    assert (ann.value("salvage"), ann.value("credits")) == (0, 1500)
    bo = table.player("Bo")
    roll_back(table, 1)
    assert (bo.value("salvage"), bo.value("credits"), ledger(bo, "salvage")) == (7, 10, 7)


def test_a_pool_added_later_starts_full(table):
    ann = table.player("Ann")
    assert effects(apply(table, 'pools.stamina.max = "endurance * 2"'))["added", "stamina"].endswith("at 40")
    assert (ann.value("stamina"), ledger(ann, "stamina")) == (40, 40)


def test_rules_that_divide_by_zero_on_any_sheet_are_refused(table):
    table.player("Ann", strength=7)
    with pytest.raises(Refusal, match=r"sheet of Ann.*divides by zero"):
        apply(table, 'values.movement.formula = "10 / (strength - 7)"', dry_run=True)
    with pytest.raises(Refusal, match=r"new character.*divides by zero"):
        apply(table, 'values.movement.formula = "10 / salvage"')
    assert table.run(lambda game: game.community.revision.number) == 1


def test_every_revision_keeps_its_file_author_and_note_and_only_admins_make_one(table):
    apply(table, "# dear\nitems.pistol.price.credits = 900", note="Scarcity")
    assert apply(table, "# dear\nitems.pistol.price.credits = 900").unchanged
    roll_back(table, 1), roll_back(table, 2)
    entries, _ = table.run(revisions.history)
    assert [(each.number, each.note) for each in entries] == [(4, ""), (3, ""), (2, "Scarcity"), (1, "")]
    assert [each.receipt for each in table.events(kind="ruleset")] == [each.receipt for each in entries[:3]]
    assert "# dear" in table.run(ruleset_texts.text)
    with pytest.raises(Forbidden):
        table.run(lambda game: revisions.roll_back(game, 1), Actor(table.gm().key, lambda _: True))


@pytest.fixture
def duel(table):
    ann, bo = table.player("Ann", items=["pistol"]), table.player("Bo")
    ann.ok("fight Bo")
    bo.ok("accept", ANN_FIRST)
    return ann, bo


def test_a_fight_finishes_under_its_own_rules_though_they_drop_its_mechanic_and_weapon(table, duel):
    ann, bo = duel
    cy = table.player("Cy")
    assert apply(table, f'{NO_FIGHTS}\npools.health.max = "10"').fights_running == 1
    assert "has no" in cy.do("attack Bo").refused
    ann.sync()
    ann.pick("Attack")
    assert "Health 28/40" in ann.pick("Pistol", HIT).said
    bo.ok("yield")
    assert (bo.value("health"), ledger(bo, "health")) == (10, 10)
    assert "has no" in ann.do("attack Bo").refused


def test_a_gm_can_stop_a_fight_whose_mechanic_is_gone(table, duel):
    gm = table.gm()
    apply(table, NO_FIGHTS)
    assert "stops the fight" in gm.ok("fight stop Ann").text
    assert "has no “fight” command" in gm.do("fight stop Ann").refused


def test_an_abandoned_fight_holds_nobody_to_the_old_rules(table, duel):
    apply(table, 'pools.health.max = "10"')
    table.wait(LAPSE_SECONDS + 1)
    assert "Health 10/10" in duel[0].ok("sheet").told


def test_whatever_names_something_removed_is_refused_with_a_reason(table):
    ann, bo, gm, new = table.player("Ann"), table.player("Bo"), table.gm(), table.avatar("Dee")
    cy = table.player("Cy")
    gm.ok("difficulty set vault -20 physics")
    table.run(lambda game: missions.create(game, "Heist", {}, {"knife": 1}))
    ann.ok("contest Bo physics")
    gm.ok("call Cy physics")
    ann.ok("shop @melee")
    new.ok("create")
    new.ok("draft specialisations physics 40")
    apply(table, 'remove = ["values.physics", "items.knife"]')
    for answer, cause in [
        (bo.do("accept tech"), "Physics"),
        (cy.do("accept"), "Physics"),
        (ann.pick("Knife"), "catalogue has changed"),
        (ann.do("roll tech vault"), "Physics"),
        (ann.do("mission claim Heist"), "Knife"),
        (new.do("draft finish"), "not ready"),
    ]:
        assert cause in answer.refused


@pytest.mark.parametrize("mechanic", shipped_data("insilico")["mechanics"])
@pytest.mark.slow
def test_no_waiting_offer_or_open_menu_faults_when_a_mechanic_is_dropped(table, mechanic):
    ann, new = table.player("Ann", items=["pistol"]), table.avatar("Dee")
    asks = ["fight Bo", "contest Cy tech", "team tech with Di", "trade Ed pistol for 5 credits"]
    others = [table.player(name) for name in ("Bo", "Cy", "Di", "Ed")]
    for ask in asks:
        ann.ok(ask)
    new.ok("draft specialisations physics 40")
    also = {"factions": ', "mechanics.creation.steps.faction"', "creation": ', "presets"'}.get(mechanic, "")
    assert apply(table, f'remove = ["mechanics.{mechanic}"{also}]').applied
    for player in [*others, ann, new]:
        player.sync()
        # Whether `accept` and `create` are refused depends on the mechanic. `do` fails on a fault.
        player.do("accept")
        assert player.ok("menu").labels
        if player is new:
            assert "character" in player.do("sheet").refused
        else:
            assert player.ok("sheet").told.startswith(player.name)
        player.do("create")
