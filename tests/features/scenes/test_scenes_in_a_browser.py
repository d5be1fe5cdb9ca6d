from playwright.sync_api import expect

from tests.web.pages import C


def test_scenes_refresh_by_themselves(table, tab):
    ann, bo = table.player("Ann", "Mojo"), table.player("Bo", "Rook")
    tab.sign_in(table.gm())
    tab.clock.install()
    tab.goto(f"{C}/scenes")
    expect(tab.get_by_text("No scene is open")).to_be_visible()
    ann.ok("fight bo")
    bo.ok("accept")
    tab.clock.fast_forward(5000)
    expect(tab.get_by_text("round 1")).to_be_visible()
    tab.check("scenes")
