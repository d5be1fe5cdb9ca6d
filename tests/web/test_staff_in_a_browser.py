"""The staff's pages in a real browser."""

from playwright.sync_api import expect

from hudserver.features.awards.service import awards
from hudserver.services.refereeing import suspensions
from tests.web.pages import C


def test_a_gm_awards_and_then_undoes_it_after_a_confirmation(table, tab):
    ann = table.player("Ann", "Mojo", prestige=0)
    table.player("Bo", "Rook").ok("roll 2d6")
    tab.sign_in(table.gm())
    tab.goto(f"{C}/roster")
    tab.check("roster")
    tab.get_by_role("link", name="Manage Mojo").click()
    tab.get_by_label("Amount").fill("25")
    tab.get_by_label("Reason for the award").fill("The heist at the docks")
    tab.get_by_role("button", name="Award").click()
    expect(tab.get_by_role("status")).to_contain_text("25 Prestige")
    tab.check("manage")
    tab.get_by_role("link", name="Events", exact=True).click()
    tab.get_by_role("link", name="Undo #").click()
    expect(tab.get_by_role("heading", name="Undo this?")).to_be_visible()
    tab.check("undo")
    assert ann.value("prestige") == 25
    tab.get_by_role("button", name="Yes, undo it").click()
    expect(tab.get_by_role("link", name="Undone by")).to_be_visible()
    expect(tab.get_by_role("link", name="Undo #")).to_have_count(0)
    assert ann.value("prestige") == 0
    tab.check("events")


def test_an_admin_runs_the_community_from_pages_that_fit_a_phone(table, tab):
    ann, bo, gail = table.player("Ann", "Mojo"), table.player("Bo", "Rook"), table.gm()
    for day in range(8):
        table.wait(86_400)
        for _ in range(day % 4 + 1):
            ann.ok("roll 1d6")
        table.run(lambda game: awards.award(game, [game.sheet_of(ann.key)], 5, "Good play"))
    gail.ok("award ann 90 The heist")
    table.run(lambda game: suspensions.suspend(game, bo.key, "Griefing"))
    tab.sign_in(table.gm("Ada", role="admin"))
    for name in ("charts", "catalogue", "settings", "roles"):
        tab.goto(f"{C}/{name}")
        tab.check(name)
    tab.get_by_label("Username or avatar key").fill("ann")
    tab.get_by_role("button", name="Grant").click()
    ann.ok(f"pair {tab.locator('.pairing-code').inner_text()}")
    tab.check("pairing-code")
    tab.goto(f"{C}/catalogue")
    tab.locator(".wares a").first.click()
    expect(tab.get_by_label("Name", exact=True)).to_have_value("Padded Jacket")
    tab.get_by_label("Description").fill("Well used.")
    tab.check("item")
    tab.get_by_role("button", name="Save the item").click()
    expect(tab.get_by_role("status")).to_contain_text("Ada changes the item")
    tab.goto(f"{C}/rules")
    tab.get_by_label("Rules file").fill('extends = "insilico"\nnam = "Our Sim"\n')
    tab.get_by_role("button", name="Check and try").click()
    expect(tab.get_by_role("alert")).to_contain_text("1 mistake")
    tab.check("rules")
    tab.get_by_label("Rules file").fill('extends = "insilico"\n[pools.health]\nmax = "10"\n')
    tab.get_by_role("button", name="Check and try").click()
    expect(tab.get_by_text("This affects 2 of 2 characters")).to_be_visible()
    tab.check("rules-dry-run")
    tab.get_by_role("button", name="Apply these rules").click()
    tab.get_by_role("link", name="Revision 1").click()
    expect(tab.get_by_role("button", name="Roll back")).to_be_visible()
    tab.check("rules-revision")
    assert ann.sheet.maximum("health") == 10
