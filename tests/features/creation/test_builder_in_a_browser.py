from playwright.sync_api import expect

from hudserver.rules.inventory import equip_new
from tests.table import Table

LEAVING_IS_QUESTIONED = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"


def test_the_builder_shows_live_numbers_through_to_a_finished_character(table, tab):
    ann = table.avatar("Ann")
    tab.sign_in(ann)
    tab.get_by_role("link", name="Build a character").click()
    tab.get_by_role("textbox", name="Name", exact=True).fill("Mojo Jojo")
    expect(tab.locator("#so-far h2")).to_have_text("Mojo Jojo")
    tab.get_by_text("Start from a preset").click()
    tab.locator("[name=preset][value=hacker]").check()
    tab.get_by_role("button", name="Use this preset").click()
    hacking = tab.locator("#step-specialisations").get_by_label("Hacking")
    expect(tab.locator("#left-specialisations")).to_contain_text("0 of")
    points = int(hacking.input_value())
    hacking.fill(str(points + 3))
    expect(tab.locator("#left-specialisations")).to_have_text("3 too many")
    tab.evaluate("scrollTo(0, 0)")
    tab.check("builder")
    hacking.fill(str(points))
    expect(tab.locator("#so-far")).to_contain_text("Ready to finish")
    shown = tab.locator("#so-far .pools").inner_text()
    tab.get_by_role("button", name="Finish").click()
    expect(tab.get_by_role("status")).to_contain_text("Mojo Jojo is ready to play")
    tab.wait_for_load_state()
    assert tab.locator(".pools").inner_text() == shown
    assert ann.sheet.stored("hacking") == points

    def equip(game):
        equip_new(game.sheet_of(ann.key), next(iter(game.rules.spec.items)))
        game.record("grant", "Mojo Jojo is given some gear")

    table.run(equip)
    receipt = [ann.ok("roll hacking").receipt for _ in range(3)][-1]
    tab.reload()
    tab.check("community-home")
    tab.get_by_role("link", name="Mojo Jojo").click()
    tab.get_by_label("This sheet is for").select_option("anyone")
    tab.get_by_role("button", name="Change").click()
    expect(tab.get_by_role("status")).to_contain_text("anyone with the link")
    expect(tab.get_by_role("heading", name="Gear")).to_be_visible()
    tab.check("sheet")
    tab.get_by_role("link", name=f"#{receipt}").click()
    expect(tab.get_by_role("heading", level=1)).to_contain_text(receipt)
    tab.check("receipt")


def test_the_builder_counts_what_was_typed_before_its_script_arrived(table, tab):
    tab.sign_in(table.avatar("Ann"))
    tab.goto("/c/main/build")
    assert not tab.evaluate(LEAVING_IS_QUESTIONED)
    with tab.waiting_for("builder.js"):
        tab.reload(wait_until="commit")
        tab.get_by_role("textbox", name="Name", exact=True).fill("Mojo Jojo")
        expect(tab.locator("#so-far h2")).to_have_text("New character")
    expect(tab.locator("#so-far h2")).to_have_text("Mojo Jojo")
    assert tab.evaluate(LEAVING_IS_QUESTIONED)


def test_enter_saves_and_only_the_button_rolls(table, tab):
    cyno = Table(table.server, "cyno", "cyno")
    tab.sign_in(cyno.avatar("Ann"))
    tab.goto("/c/cyno/build")
    tab.locator("[name='race.race']").select_option("human")
    tab.locator("[name='name.name']").fill("Mojo")
    tab.keyboard.press("Enter")
    expect(tab.locator(".notice.good")).to_contain_text("saved")
    assert not cyno.events(kind="roll")
    for step in ("status", "attributes"):
        tab.locator(f"[value='roll {step}']").click()
    tab.get_by_role("button", name="Swap them").click()
    expect(tab.locator(".notice.good")).to_contain_text("swapped")
    expect(tab.locator("[name='race.race']")).to_be_disabled()
    tab.evaluate("scrollTo(0, 0)")
    tab.check("builder-cyno")
