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


def test_the_desk_runs_a_fight_and_a_double_click_on_a_slow_line_acts_once(table, tab):
    ann, bo, gm = table.player("Ann", "Mojo"), table.player("Bo", "Rook"), table.gm()
    ann.ok("fight bo")
    bo.ok("accept")
    health = ann.value("health")
    tab.sign_in(gm)
    tab.clock.install()
    tab.goto(f"{C}/scenes")
    with tab.expect_response(lambda response: response.request.method == "POST"):
        tab.get_by_role("link", name="Run it from the desk").click()
    tab.wait_for_load_state()
    assert gm.sync().last("heartbeat") == ["10"]
    hurt, log = tab.get_by_role("region", name="Hurt"), tab.get_by_role("region", name="Log")
    hurt.get_by_label("Who").select_option(label="Mojo")
    hurt.get_by_label("Amount").fill("3")
    hurt.get_by_label("Amount").blur()
    gm.ok("npc add ann 1 guard")
    tab.clock.fast_forward(5000)
    expect(hurt.get_by_label("Who")).to_contain_text("Guard")
    expect(hurt.get_by_label("Amount")).to_have_value("3")

    # The first click reaches the server, and its answer is still on the way when the second is made.
    sent = []

    def slowly(route):
        if "control=" not in (route.request.post_data or ""):
            return route.continue_()
        sent.append(route.request.post_data)
        if len(sent) > 1:
            return route.continue_()
        route.fetch(max_redirects=0)
        return route.fulfill(status=204)

    tab.route("**/scenes/*", slowly)
    for _ in range(2):
        hurt.get_by_role("button").click()
    expect(tab.get_by_role("region", name="Result")).to_contain_text("Mojo")
    tab.unroute("**/scenes/*")
    assert len(sent) == 2
    assert ann.value("health") == health - 3
    receipt = table.events(kind="damage")[0].receipt
    expect(log).to_contain_text(receipt)
    assert gm.sync().said.count(receipt) == 1

    tab.get_by_role("button", name="Act as", exact=True).click()
    expect(tab.get_by_role("region", name="Result")).to_contain_text("Guard (NPC)")
    tab.check("desk")
    tab.get_by_text("Stop the fight…").click()
    tab.get_by_role("button", name="Stop the fight").click()
    expect(tab.get_by_text("No fight is running")).to_be_visible()


def test_the_desk_heals_skips_plays_npcs_and_awards_and_the_gms_hud_says_it(table, tab):
    def press(name):
        with tab.expect_navigation():
            tab.get_by_role("button", name=name).first.click()

    def send(name, fields, who=None):
        form = tab.get_by_role("region", name=name, exact=True)
        if who:
            form.get_by_label("Who").select_option(label=who)
        for field, text in fields.items():
            form.locator(f"[name={field}]").fill(text)
        with tab.expect_navigation():
            form.get_by_role("button").click()

    ann, bo, gm = table.player("Ann", "Mojo", health=10), table.player("Bo", "Rook"), table.gm()
    ann.ok("fight bo")
    bo.ok("accept")
    agility, prestige = ann.value("agility"), bo.value("prestige")
    tab.sign_in(gm)
    tab.goto(f"{C}/scenes")
    tab.get_by_role("link", name="Run it from the desk").click()
    send("Heal", {"amount": "2"}, "Mojo")
    send("Give an effect", {"name": "Dizzy", "changes": "agility -1", "length": "3 rounds"}, "Mojo")
    assert (ann.value("health"), ann.value("agility")) == (12, agility - 1)
    tab.get_by_label("Kind").select_option(label="Guard")
    send("Add NPCs", {})
    for _ in range(3):
        if not tab.get_by_role("button", name="Take its turn").count():
            press("Skip")
    for button in ("Take its turn", "Attack", "Rook", "Pistol"):
        press(button)
    send("Award the scene", {"amount": "3", "reason": "A good brawl"})
    assert bo.value("prestige") == prestige + 3
    (attack,) = table.events(kind="attack")
    expect(tab.get_by_role("region", name="Log")).to_contain_text(attack.receipt)
    assert gm.sync().said.count(attack.receipt) == 1
