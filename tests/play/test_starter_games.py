"""Each starter game is played as its owner and players would meet it."""

import random

import pytest

from hudserver.commands.message import Message
from hudserver.commands.terminal import respond
from hudserver.rules.loading import shipped_data
from hudserver.services.actor import Actor
from tests.api.calls import COMMUNITIES
from tests.menus import click
from tests.sim import Sim
from tests.table import Table

STARTERS = ["duel", "d20", "pool", "moves", "fudge"]
MOST_ATTACKS = 200
OVER = "The fight is over"

pytestmark = pytest.mark.parametrize("game", STARTERS)


@pytest.fixture(autouse=True)
def _seeded(server, monkeypatch):
    chance = random.Random(11)
    monkeypatch.setattr(server.dice, "roll", lambda sides: chance.randint(1, sides))


def test_a_fight_is_played_to_its_end_by_clicks(server, game):
    table = Table(server, game)
    sim = Sim(table)
    ann, bob = sim.arrive("Ann"), sim.arrive("Bob")
    for avatar, name in ((ann, "Vesper"), (bob, "Brick")):
        sim.menu(avatar, "Create", "Fighter")
        avatar.answer(name)
    sim.menu(ann, "Scene…", "Challenge", "Brick")
    bob.pick("Accept")
    for _ in range(MOST_ATTACKS):
        if any(OVER in line for line in ann.heard):
            break
        up = next(each for each in (ann, bob) if each.dialog and "Attack" in each.dialog.labels)
        up.pick("Attack")
    assert all(any(OVER in line for line in each.heard) for each in (ann, bob))
    assert min(sim.sheet(each).value("health") for each in (ann, bob)) == 0
    assert "attack" in {event.kind for event in table.events()}


def test_characters_made_by_the_api_without_values_finish_a_fight(server, api, game):
    assert api.post(COMMUNITIES, json={"id": "docks", "ruleset": game}).status_code == 201
    keys = {name: f"{n}1111111-1111-4111-8111-111111111111" for n, name in enumerate(("Ann", "Bob"), 1)}
    for name, key in keys.items():
        made = api.post(f"{COMMUNITIES}/docks/characters", json={"avatar": key, "name": name, "values": {}})
        assert made.json["values"]["health"] > 0

    def send(name, command):
        message = Message(command, near=list(keys.values()), avatar_name=name, hud_version=1)
        return server.run("docks", Actor(keys[name]), lambda each: respond(each, message)).decode()

    send("Ann", "fight Bob")
    send("Bob", "accept")
    turns = [("Ann", "attack Bob"), ("Bob", "attack Ann")] * MOST_ATTACKS
    assert any(OVER in send(*turn) for turn in turns)
    assert api.get(f"{COMMUNITIES}/docks/events?kind=attack").json["items"]


def test_a_gm_awards_xp_and_brings_in_each_npc(server, game):
    table = Table(server, game)
    ann, gm = table.player("Ann"), table.gm()
    gm.ok("award Ann 3 Good scene")
    assert ann.value("xp") == 3
    for template in shipped_data(game)["mechanics"]["npcs"]["templates"]:
        assert template.title() in gm.ok(f"npc new {template} 1").text


def test_the_menus_show_only_what_the_game_has(server, game):
    table, data = Table(server, game), shipped_data(game)
    ann, gm = table.player("Ann"), table.gm()
    optional = {"Roll": "tests" in data, "Advance…": "advancement" in data["mechanics"]}
    always = {"Actions…", "Dice", "Together…", "Sheet", "Scene…", "Health…", "Character…", "Web", "More…"}
    assert set(ann.do("menu").labels) == always | {label for label, shown in optional.items() if shown}
    assert click(ann, "Actions…").labels[:-1] == [key.title() for key in data["actions"]]
    for label in ("Odds", "Private roll", "Roll to GMs"):
        assert ("Test" in click(ann, "More…", label).labels) == ("tests" in data)
    assert click(gm, "GM…", "Sheets…").labels[:-1] == ["View sheet", "Adjust", "Rename"]
