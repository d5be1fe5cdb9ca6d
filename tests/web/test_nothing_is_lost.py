"""In a real browser: steps after which work could be lost or misreported, or somebody locked out."""

import csv
from copy import deepcopy

import pytest
from playwright.sync_api import expect

from hudserver.services.access import own_keys
from tests.cards import VETERAN
from tests.features.notecards.importing import imported
from tests.shared.revisions import apply
from tests.table import Table
from tests.web.pages import C

DAY = 86_400
ROLLED_CARD = "Name: Vesper Kade\nRace: Human\nStrength: 18\nReflex: 15\nEducation: 14\nMoney: 900\nXP: 40"


def press(tab, name, role="button"):
    with tab.expect_navigation():
        tab.get_by_role(role, name=name).first.click()


def downloaded(tab):
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download CSV").click()
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("game", "card"), [("insilico", VETERAN), ("cyno", ROLLED_CARD)], ids=["points", "dice"]
)
def test_revising_an_imported_character_changes_only_what_the_player_changes(table, tab, game, card):
    sim = Table(table.server, game, "sim")
    ann = imported(sim, card)
    before = deepcopy(ann.sheet.character)
    sim.gm().ok("character reject Vesper Another name, please")
    tab.sign_in(ann)
    expect(tab.get_by_text("Another name, please", exact=True)).to_be_visible()
    press(tab, "Revise")
    expect(tab.locator("button[value^=roll]")).to_have_count(0)
    tab.get_by_role("textbox", name="Name", exact=True).fill("Mojo")
    press(tab, "Submit for approval")
    expect(tab.get_by_role("status")).to_contain_text("Mojo awaits a GM's approval")
    after = ann.sheet.character
    for part in ("id", "values", "profile", "items", "traits"):
        assert getattr(after, part) == getattr(before, part)


def test_a_preset_keeps_the_dossier_and_the_identity(table, tab):
    tab.sign_in(table.avatar("Ann"))
    typed = {"name.name": "Mojo", "identity.birth_year": "2450", "dossier.dossier": "Born here.\n\nLeft."}
    tab.goto(f"{C}/build")
    for name, text in typed.items():
        tab.goto(f"{C}/build#step-{name.partition('.')[0]}")
        tab.locator(f"[name='{name}']").fill(text)
    tab.goto(f"{C}/build#stage-1")
    tab.get_by_text("Start from a preset").click()
    tab.locator("[name=preset][value=hacker]").check()
    press(tab, "Use this preset")
    for name, text in (typed | {"specialisations.hacking": "60"}).items():
        expect(tab.locator(f"[name='{name}']")).to_have_value(text)


@pytest.mark.parametrize("top", ["Name: Mojo\n--- History ---", "Bio:"])
def test_the_lines_after_a_notecards_story_are_placed_or_listed(table, tab, top):
    ann = table.avatar("Ann")
    tab.sign_in(ann)
    tab.goto(f"{C}/import")
    rest = "She ran.\n\n★ Dodge ★ 40\nHacking: 60\nName: Mojo\n║ Karma 7 ║\nEquipment\n2 med patches"
    tab.get_by_label("Your notecard").fill(f"{top}\n{rest}")
    press(tab, "Read it")
    for line in ("★ Dodge ★ 40", "Karma 7"):
        expect(tab.get_by_role("listitem").filter(has_text=line)).to_be_visible()
    press(tab, "Submit for approval")
    assert ann.value("hacking") == 60
    assert [(each.kind, each.count) for each in ann.sheet.character.items.values()] == [("med_patch", 2)]


def test_granting_a_paired_gm_the_same_role_leaves_them_paired(table, tab):
    gail = table.gm("Gail")
    tab.sign_in(operator=True)
    tab.goto(f"{C}/roles")
    tab.get_by_label("Username or avatar key").fill("gail")
    press(tab, "Grant")
    expect(tab.get_by_role("alert")).to_contain_text("nothing was changed")
    assert "GM…" in gail.ok("menu").labels


def test_a_rollback_gives_back_what_a_lower_maximum_cut(table, tab):
    ann = table.player("Ann")
    full = ann.value("health")
    apply(table, 'pools.health.max = "5"')
    ann.sync()
    assert ann.value("health") == 5 < full
    tab.sign_in(operator=True)
    tab.goto(f"{C}/rules/1")
    expect(tab.get_by_text("gets back what earlier rules cut").first).to_be_attached()
    press(tab, "Roll back")
    assert ann.value("health") == full


def test_the_logs_csv_has_the_pages_filter_and_says_what_was_undone(table, tab):
    ann, gm = table.player("Ann", "Mojo Jones"), table.gm()
    gm.ok("award ann 5 too early")
    table.wait(DAY)
    standing, undone = (gm.ok(f"award ann {amount} good play").receipt for amount in (6, 7))
    ann.ok("character retire Mojo Jones")
    tab.sign_in(gm)
    tab.goto(f"{C}/events")
    tab.get_by_label("Character").fill("jones")
    tab.get_by_label("Kind").select_option("award")
    tab.get_by_label("Since").fill("2027-01-16")
    press(tab, "Filter")
    press(tab, f"Undo #{undone}", "link")
    press(tab, "Yes, undo it")
    undo = table.events(kind="undo")[0].receipt
    assert [(row["receipt"], row["undone_by"]) for row in downloaded(tab)] == [(undone, undo), (standing, "")]


def test_the_rosters_csv_has_what_its_search_found(table, tab):
    table.player("Annabel", "Mojo"), table.player("Bo", "Rook")
    tab.sign_in(table.gm())
    tab.goto(f"{C}/roster")
    tab.get_by_role("searchbox").fill("nabel")
    press(tab, "Search")
    assert [row["name"] for row in downloaded(tab)] == ["Mojo"]


def test_a_characters_name_leads_to_its_player_on_the_erasure_page(table, tab):
    ann = table.player("Ann", "Mojo Jones")
    tab.sign_in(operator=True)
    tab.goto(f"{C}/avatars")
    tab.get_by_label("a character's name").fill("Mojo Jones")
    press(tab, "Look up")
    press(tab, "Ann", "link")
    expect(tab.get_by_text(f"{ann.key} has 1 character")).to_be_visible()


def test_keeping_rolls_for_fewer_days_deletes_none_until_the_box_is_ticked(table, tab):
    ann = table.player("Ann")
    ann.ok("roll d6"), ann.ok("roll d6")
    table.wait(10 * DAY)
    ann.ok("roll d6")
    tab.sign_in(operator=True)
    tab.goto(f"{C}/settings")
    tab.get_by_label("Days to keep rolls").fill("5")
    for _ in range(2):
        press(tab, "Save the settings")
        expect(tab.get_by_role("alert")).to_contain_text("deletes 2 older rolls")
    assert len(table.events(kind="roll")) == 3
    tab.get_by_label("Delete 2 rolls").check()
    press(tab, "Save the settings")
    assert len(table.events(kind="roll")) == 1


def test_the_operator_keeps_their_pages_after_opening_their_huds_link(table, tab):
    tab.sign_in(operator=True)
    tab.sign_in(table.player("Ann"))
    assert [tab.goto(path).status for path in (f"{C}/settings", f"{C}/data", "/import")] == [200] * 3


def test_an_admin_cannot_lock_themselves_out_by_the_shared_secret(table, tab):
    ada = table.gm("Ada", role="admin")

    def set_secret(works):
        tab.goto(f"{C}/settings")
        tab.get_by_label("HUDs with the shared secret work").select_option(works)
        press(tab, "Save the settings")

    def remove_own_key():
        tab.goto(f"{C}/gate")
        tab.get_by_label("Username or key").fill("ada")
        press(tab, "Remove the key")

    tab.sign_in(ada)
    set_secret("no")
    expect(tab.get_by_role("alert")).to_contain_text("Link your own HUD at a gate first")
    table.secret = table.run(lambda game: own_keys.issue(game, game.avatar(ada.key)))
    tab.sign_in(ada)
    set_secret("no")
    expect(tab.get_by_role("status")).to_contain_text("The settings are saved")
    remove_own_key()
    expect(tab.get_by_role("alert")).to_contain_text("That would lock you out")
    set_secret("yes")
    remove_own_key()
    assert tab.goto(f"{C}/settings").status == 200
    assert not table.run(lambda game: own_keys.of(game, ada.key))
