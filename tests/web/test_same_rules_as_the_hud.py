"""The pages and the API follow the same rules as the HUD, tried through their real routes."""

from hudserver.services.house_rules import revisions
from tests.conftest import ADMIN_TOKEN
from tests.visitor import Visitor

API = "/api/v1/communities/main"
AS_OPERATOR = {"Authorization": f"Bearer {ADMIN_TOKEN}"}


def adjust(visitor, player, amount):
    path = f"/c/main/characters/{player.sheet.id}/manage/adjust"
    return visitor.post(path, value="health", amount=amount, reason="fell")


def test_a_fight_moves_on_when_the_manage_page_fells_the_fighter_who_is_up(table):
    ann, bob, gm = table.player("Ann"), table.player("Bob"), Visitor(table, table.gm())
    ann.ok("fight Bob")
    bob.ok("accept", "d100:80 d100:20")
    adjust(gm, ann, -40)
    assert "The fight is over" in bob.sync().told


def test_the_manage_page_refuses_a_gm_who_is_in_that_fight(table):
    ann, gm = table.player("Ann"), table.gm("Gail", "Gale")
    visitor = Visitor(table, gm)
    gm.ok("fight Ann")
    ann.ok("accept")
    assert "You have a character in" in adjust(visitor, ann, -40).text
    assert ann.value("health") == 40


def test_the_apis_list_shows_a_boost_as_over(table):
    rules = "extends = 'insilico'\n[items.jolt]\nboost = {seconds = 1800, modifiers = {agility = 10}}\n"
    table.run(lambda game: revisions.apply(game, rules))
    table.player("Ann", items=["jolt"], agility=20).ok("use jolt")

    def agility():
        (listed,) = table.client.get(f"{API}/characters", headers=AS_OPERATOR).json["items"]
        return listed["values"]["agility"]

    assert agility() == 30
    table.wait(3 * 86_400)
    assert agility() == 20


def test_the_api_and_the_rules_page_refuse_two_kinds_of_fight(table):
    rules = "extends = 'insilico'\n[mechanics.action_turns]\nfirst = 'agility'\nper_turn = 'agility'\n"
    answer = table.client.put(f"{API}/ruleset", data=rules, headers=AS_OPERATOR)
    assert 400 <= answer.status_code < 500 and "clashes with" in answer.text
    assert "clashes with" in Visitor(table, operator=True).post("/c/main/rules/try", source=rules).text
