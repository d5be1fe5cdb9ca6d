from playwright.sync_api import expect

from hudserver.features.creation.service import drafts
from hudserver.rules.inventory import equip_new
from hudserver.services.actor import Actor
from tests.table import Table

LEAVING_IS_QUESTIONED = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"


def go_to(tab, stage):
    tab.get_by_role("navigation", name="Steps").get_by_role("link", name=stage).click()


def test_the_builder_shows_live_numbers_through_to_a_finished_character(table, tab):
    ann = table.avatar("Ann")
    tab.sign_in(ann)
    tab.get_by_role("link", name="Build a character").click()
    tab.get_by_role("textbox", name="Name", exact=True).fill("Mojo Jojo")
    expect(tab.locator("#so-far h2")).to_have_text("Mojo Jojo")
    tab.get_by_text("Start from a preset").click()
    tab.locator("[name=preset][value=hacker]").check()
    tab.get_by_role("button", name="Use this preset").click()
    go_to(tab, "Specialisations")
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
    tab.reload()
    expect(tab.get_by_role("textbox", name="Name", exact=True)).to_have_value("Mojo Jojo")


def test_the_draft_saves_itself_as_it_is_typed(table, tab):
    ann = table.avatar("Ann")
    tab.sign_in(ann)
    tab.goto("/c/main/build")
    name, state = tab.get_by_role("textbox", name="Name", exact=True), tab.locator("#save-state")
    for typed in ("Jojo", "", "Mojo"):
        name.fill(typed)
        expect(state).to_have_text("Saved.")
        assert table.run(drafts.outcome, Actor(ann.key)).sheet.character.name == typed
    tab.get_by_role("link", name="Next: Attributes").click()
    attributes = tab.locator("#step-attributes")
    attributes.get_by_label("Agility").fill("99")
    attributes.get_by_label("Strength").fill("29")
    expect(state).to_contain_text("except for 1 answer")
    assert tab.evaluate(LEAVING_IS_QUESTIONED)
    attributes.get_by_label("Agility").fill("21")
    tab.get_by_role("button", name="Finish").click()
    expect(tab.locator(".notice.bad")).to_contain_text("not ready")
    tab.wait_for_load_state()
    expect(tab.locator(".notice.bad")).to_be_in_viewport()
    attributes.get_by_label("Charisma").fill("17")
    tab.goto("/c/main/")
    tab.goto("/c/main/build#step-attributes")
    for label, value in (("Strength", "29"), ("Agility", "21"), ("Charisma", "17")):
        expect(attributes.get_by_label(label)).to_have_value(value)


def test_a_button_waits_for_a_save_that_is_on_its_way_and_a_failed_save_is_owned_up_to(table, tab):
    ann, held = table.avatar("Ann"), []
    ann.ok("draft preset hacker")
    tab.sign_in(ann)
    tab.goto("/c/main/build")
    name = tab.get_by_role("textbox", name="Name", exact=True)
    tab.route("**/keep", lambda route: route.abort(), times=1)
    name.fill("Jojo")
    expect(tab.locator("#save-state")).to_contain_text("Not saved")
    assert tab.evaluate(LEAVING_IS_QUESTIONED)
    tab.route("**/keep", lambda route: held.append(route))
    with tab.expect_request("**/keep"):
        name.fill("Mojo")
    tab.get_by_role("button", name="Finish").click()
    held[0].continue_()
    expect(tab.locator(".notice.good").first).to_contain_text("Mojo is ready to play")
    assert not table.run(drafts.begun, Actor(ann.key))


def test_the_builder_goes_in_steps_that_fit_a_small_phone(table, tab):
    table.set(approval=True)
    tab.sign_in(table.avatar("Ann"))
    tab.set_viewport_size({"width": 320, "height": 640})
    tab.goto("/c/main/build")
    tab.get_by_role("textbox", name="Name", exact=True).fill("M" * 60)
    expect(tab.locator("#save-state")).to_have_text("Saved.")
    for link in tab.get_by_role("navigation", name="Steps").get_by_role("link").all():
        link.click()
        expect(link).to_have_attribute("aria-current", "step")
        expect(tab.locator(".stage:visible")).to_have_count(1)
        tab.evaluate("document.querySelectorAll('.stage details').forEach((each) => (each.open = true))")
        assert tab.evaluate("document.documentElement.scrollWidth") <= 320, link.inner_text()
    tab.locator("#so-far").get_by_role("link", name="Specialisations").click()
    expect(tab.get_by_role("group", name="Tech").get_by_label("Hacking")).to_be_visible()
    tab.check("builder-skills")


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
        go_to(tab, step)
        tab.locator(f"[value='roll {step}']").click()
    tab.get_by_role("button", name="Swap them").click()
    expect(tab.locator(".notice.good")).to_contain_text("swapped")
    expect(tab.locator("[name='race.race']")).to_be_disabled()
    tab.evaluate("scrollTo(0, 0)")
    tab.check("builder-cyno")
