"""The front page, set-up, tokens and the API's documentation."""

import html
import re
import shlex

import pytest
from playwright.sync_api import expect

from hudserver.rules.loading import shipped_ids
from hudserver.services.access import api_tokens
from hudserver.services.hosting import communities
from hudserver.services.house_rules import revisions
from hudserver.web.api.manual import Manual
from tests.table import Table, signed
from tests.visitor import Visitor

BO = "bbbbbbbb-2222-4222-8222-222222222222"


def test_from_nothing_to_the_first_paired_gm(table, tab):
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.goto("/")
    tab.check("front-visitor")
    tab.sign_in(operator=True)
    tab.check("front-operator")
    tab.get_by_label("Name").fill("Neon Docks")
    tab.get_by_role("radio", name="Insilico").check()
    tab.get_by_role("button", name="Create").click()
    expect(tab.get_by_text("Second Life cannot reach")).to_be_visible()
    expect(tab.get_by_text("Waiting for the first HUD")).to_be_visible()

    def copy(script):
        tab.get_by_role("button", name=f"Copy the {script} script").click()
        expect(tab.get_by_text("Copied.")).to_be_visible()
        return dict(re.findall(r'string (\w+) = "(.+?)";', tab.evaluate("navigator.clipboard.readText()")))

    def send(script, key, command, **fields):
        body, headers = signed(key, BO, command, table.server.clock(), name="Bo Lee", **fields)
        return tab.request.post(script["SERVER_URL"], data=body, headers=headers).text()

    hud = copy("HUD")
    assert "HUD_SECRET" not in hud
    tab.check("setup-new")
    tab.get_by_label("Also offer to attach").check()
    tab.get_by_role("button", name="Make the gate's script").click()
    gate = copy("gate")
    tab.check("gate-made")
    own_key = send(gate, gate["GATE_KEY"], "link", object=gate["GATE_ID"]).split()[1]
    tab.get_by_role("link", name="Gate", exact=True).click()
    expect(tab.get_by_text("The shared secret is switched off")).to_be_visible()
    tab.check("gate")
    tab.get_by_role("link", name="Set-up").click()

    def wear(command):
        return send(hud, own_key, command)

    wear("sync")
    expect(tab.get_by_text("A HUD has connected: Bo Lee")).to_be_visible()
    tab.check("setup")
    tab.get_by_role("button", name="Give the role").click()
    code = tab.locator("#pairing-code").inner_text()
    assert code not in tab.url + str(tab.context.cookies())
    assert "key\t" in wear(f"pair {code}")
    expect(tab.get_by_text("paired", exact=True)).to_be_visible()

    tab.goto("/c/neon-docks/tokens")
    tab.get_by_label("What it is for").fill("Discord bot")
    tab.get_by_role("button", name="Make the token").click()
    assert api_tokens.actor_for(table.server, tab.locator("#new-token").inner_text()).read_only
    tab.check("tokens")
    tab.goto("/api/docs")
    tab.locator("#create_token summary").click()
    tab.locator("#list_events summary").click()
    tab.check("api-docs")


def test_the_front_page_names_no_community_to_a_visitor_and_lets_none_be_made(table):
    communities.create(table.server, "hideout", "cyno")
    assert "hideout" in Visitor(table, operator=True).get("/").text
    for visitor in Visitor(table), Visitor(table, table.gm(role="admin")):
        assert "hideout" not in visitor.get("/").text
        assert visitor.post("/", id="mine", ruleset="cyno").status_code == 403
    assert len(communities.every(table.server)) == 2


@pytest.mark.parametrize(("name", "status", "cause"), [("main", 409, "already"), ("a/b", 422, "letters")])
def test_a_community_that_cannot_be_made_says_why(table, name, status, cause):
    response = Visitor(table, operator=True).post("/", id=name, ruleset="cyno")
    assert response.status_code == status
    assert cause in re.search('role="alert">(.+?)<', response.text)[1]


def test_set_up_and_tokens_are_for_admins(table):
    ann = table.player("Ann")
    token = table.run(lambda game: api_tokens.create(game, "Bot", "full")).token
    for visitor in Visitor(table), Visitor(table, ann), Visitor(table, table.gm()):
        answers = [visitor.get(f"/c/main/{page}") for page in ("setup", "setup/progress", "tokens")]
        answers.append(visitor.post("/c/main/setup", avatar=ann.key, role="admin"))
        answers.append(visitor.post("/c/main/tokens", name="Mine", access="full"))
        answers.append(visitor.post(f"/c/main/tokens/{token.id}/revoke"))
        assert {each.status_code for each in answers} == {403}
    assert table.run(api_tokens.every) == [token]
    assert table.secret in Visitor(table, table.gm("Ada", role="admin")).get("/c/main/setup").text


def test_sending_the_gm_form_again_leaves_the_code_working(table):
    ann, operator = table.avatar("Ann"), Visitor(table, operator=True)
    first, again = (operator.post("/c/main/setup", avatar=ann.key, role="gm") for _ in range(2))
    code = re.search('id="pairing-code".*?>(.+?)<', first.text)[1]
    assert (again.status_code, code in again.text) == (409, False)
    assert ann.ok(f"pair {code}").last("key")


def test_the_tokens_page_shows_a_token_once_and_revokes_it(table):
    operator = Visitor(table, operator=True)
    made = operator.post("/c/main/tokens", name="<b>Bot</b>", access="full")
    secret = re.search('id="new-token".*?>(.+?)<', made.text)[1]
    listed = operator.get("/c/main/tokens").text
    assert secret not in listed + str(made.headers)
    assert "<b>Bot" not in listed + made.text
    assert api_tokens.actor_for(table.server, secret)
    operator.post(re.search('action="(.+?/revoke)"', listed)[1])
    assert api_tokens.actor_for(table.server, secret) is None


def test_the_docs_need_no_token_and_show_every_route(table):
    text = html.unescape(table.client.get("/api/docs").text)
    for path, item in table.client.get("/api/v1/openapi.json").json["paths"].items():
        assert path in text
        for method in item.keys() - {"parameters"}:
            assert f'id="{item[method]["operationId"]}"' in text
    assert "items[].changes[].delta" in text


def test_an_example_works_once_its_capitals_are_replaced(table):
    manual = Manual(table.client.get("/api/v1/openapi.json").json, "")
    routes = {route.id: route for subject in manual.subjects() for route in subject.routes}
    words = {"COMMUNITY": "main", "AVATAR": BO, "RULESET": "cyno", "NAME": "Vesper", "ID": "docks"}
    for name in ("create_community", "grant_role", "create_token", "create_character"):
        curl = re.sub("|".join(words), lambda word: words[word[0]], routes[name].curl)
        _, _, method, path, *_, body = shlex.split(curl.replace("\\\n", ""))
        headers = {"Authorization": f"Bearer {table.server.admin_token}"}
        assert table.client.open(path, method=method, data=body, headers=headers).status_code < 300, curl


def test_the_first_community_chooses_its_game_on_the_set_up_page(table, tab):
    tab.sign_in(operator=True)
    tab.get_by_role("link", name="Set up main").click()
    for name in ("Twenty Sides", "Duel"):
        tab.get_by_text("Choose another game").click()
        tab.get_by_role("radio", name=name).check()
        tab.check("setup-game")
        tab.get_by_role("button", name="Play this game").click()
        expect(tab.get_by_text(f"This community now plays {name}.")).to_be_visible()
    assert "ready to play" in table.avatar("Ann").ok("create fighter Ash").told


@pytest.mark.parametrize("work", ["a character", "a house rule"])
def test_choosing_a_game_never_throws_work_away(table, work):
    if work == "a character":
        table.player("Ann")
    else:
        table.run(lambda game: revisions.apply(game, "extends = 'insilico'\nname = 'Ours'"))
    operator, before = Visitor(table, operator=True), table.run(revisions.current)
    assert "Choose another game" not in operator.get("/c/main/setup").text
    assert "use the Rules page" in operator.post("/c/main/setup/game", ruleset="duel").text
    assert operator.post("/c/main/setup/game", ruleset="insilico").status_code == 200
    assert table.run(revisions.current) == before


@pytest.mark.parametrize("ruleset", shipped_ids())
def test_the_set_up_pages_way_to_a_first_roll_works_in_every_game(server, ruleset):
    ann = Table(server, ruleset).player("Ann")
    ann.ok("menu")
    ann.pick("Dice")
    assert ann.pick("d20").receipt


def test_only_a_shipped_game_can_be_chosen(table):
    answer = Visitor(table, operator=True).post("/c/main/setup/game", ruleset='duel"\nname = "Mine')
    assert (answer.status_code, "Choose one of the games" in answer.text) == (422, True)
