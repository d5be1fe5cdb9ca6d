"""Rules that hold for every feature, whichever way an action comes in."""

import csv
import re

import pytest

from hudserver.commands.registry import every_command
from hudserver.commands.ruleset_check import inspect_file
from hudserver.features.scenes.rules.fights import FightRules
from hudserver.rules.loading import shipped_ids
from hudserver.services.actor import Role
from hudserver.services.documents import CHARACTER
from hudserver.services.house_rules import revisions
from hudserver.services.records import exports
from hudserver.services.refereeing import adjustments
from hudserver.services.sheets import roster
from tests.permissions_table import COMMANDS, rules_of
from tests.permissions_world import World
from tests.table import Table

FIGHTS = {game: kind.key for game in COMMANDS if (kind := rules_of(game).find(FightRules))}
CHALLENGES = {"contested_combat": "fight Ann", "fights": "fight Ann", "battles": "battle Ann revenge"}
# The table of permissions has a row for every command. These reach further than its examples do.
FURTHER = {
    "fsrpg": ["shift Ann -120 x", "trait effect Ann Brave agl -50", "award Ann 100 x", "hurt Ann 1"],
    "cyno": ["hurt Ann 1", "heal Ann 1", "adjust Ann luck +1 x"],
}


@pytest.mark.parametrize("game", FIGHTS)
@pytest.mark.slow
def test_no_staff_command_changes_someone_whom_the_gm_is_fighting(server, redis_client, game):
    world = World(server, redis_client, game)
    if FIGHTS[game] in CHALLENGES:
        world.act(world.gail, CHALLENGES[FIGHTS[game]])
        world.act(world.ann, "accept")
    else:
        world.act(world.gail, "scene start", "fight join")
        world.act(world.ann, "scene join Gail", "fight join", "fight start")
    world.save()
    rules = rules_of(game)
    texts = [text for rows in COMMANDS.values() for _, text in rows]
    names = {each.name for each in every_command() if each.role >= Role.GM and each.exists_in(rules)}
    tried, changed = set(), []

    def ann():
        return world.table.run(lambda game: game.tx.need(CHARACTER, world.ids["mojo"]))

    before = ann()
    for text in [*texts, *FURTHER.get(game, ())]:
        if "{" in text and not all(key in world.ids for key in re.findall(r"{(\w+)}", text)):
            text = re.sub(r"=?{\w+}", "Ann", text)
        name = next((each for each in names if f"{text} ".startswith(f"{each} ")), None)
        # A GM may take back an award of their own at any time.
        if name and text != "undo {award}":
            tried.add(max((each for each in names if f"{text} ".startswith(f"{each} ")), key=len))
            if "Yes" in world.gail.do(world.filled(text)).labels:
                world.gail.pick("Yes")
            changed += [text] if ann() != before else []
            world.put_back()
    assert changed == []
    assert names - tried <= {"undo"}


def test_a_fight_moves_on_when_the_api_fells_the_fighter_who_is_up(table):
    ann, bob = table.player("Ann"), table.player("Bob")
    ann.ok("fight Bob")
    bob.ok("accept", "d100:80 d100:20")
    table.run(lambda game: adjustments.set_to(game, game.sheet(ann.sheet.id), "health", 0, "fell"))
    assert "The fight is over" in bob.sync().told


@pytest.fixture
def boosted(table):
    rules = "extends = 'insilico'\n[items.jolt]\nboost = {seconds = 1800, modifiers = {agility = 10}}\n"
    table.run(lambda game: revisions.apply(game, rules))
    ann = table.player("Ann", items=["jolt"], agility=20)
    ann.ok("use jolt")
    assert ann.value("agility") == 30
    return ann


def test_lists_show_a_boost_as_over_before_the_sheet_is_opened(table, boosted):
    table.wait(3 * 86_400)
    assert table.run(lambda game: roster.search(game)[0][0].value("agility")) == 20
    heads, row = csv.reader(table.run(exports.roster_csv).decode("utf-8-sig").splitlines())
    assert row[heads.index("agility")] == "20"


def test_a_boost_ends_on_time_under_rules_without_gear(table, boosted):
    table.run(lambda game: revisions.apply(game, "extends = 'insilico'\nremove = ['mechanics.gear']\n"))
    assert "has no" in boosted.do("shop").refused
    assert boosted.value("agility") == 30
    table.wait(1800)
    assert boosted.value("agility") == 20


def test_two_kinds_of_fight_are_a_mistake_that_names_both():
    (mistake,) = inspect_file(
        "extends = 'insilico'\n[mechanics.action_turns]\nfirst = 'agility'\nper_turn = 'agility'\n"
    ).found.mistakes
    assert "action_turns" in str(mistake) and "contested_combat" in str(mistake)


@pytest.mark.parametrize("game", shipped_ids())
def test_revive_brings_back_the_unconscious_and_the_dead(server, game):
    table = Table(server, game)
    ann, gm = table.player("Ann"), table.gm()
    sheet = ann.sheet
    pool = sheet.rules.pools[0]
    assert "not unconscious or dead" in gm.do("revive Ann").refused
    gm.ok(f"hurt Ann {sheet.value(pool)}")
    gm.ok("revive Ann")

    def kill(game):
        game.sheet(sheet.id).character.status, game.avatar(ann.key).active = "dead", None
        game.record("death", "Ann dies")

    table.run(kill)
    assert "Ann" in gm.ok("revive").labels
    revived = gm.ok(f"revive ={sheet.id} a miracle")
    assert "a miracle" in revived.said
    assert ann.sheet.states() == [] and ann.value(pool) == sheet.maximum(pool)
    gm.ok(f"undo {revived.receipt}")
    assert ann.sheet.character.status == "dead"


def test_the_clock_names_who_would_die_before_it_moves_and_they_can_be_revived(server):
    table = Table(server, "cyno")
    ann, gm = table.player("Ann", damage_points=0), table.gm()
    assert "would kill Ann" in gm.ok("clock advance 1 days", via="chat", near=None).prompt
    assert ann.sheet.character.status == "active"
    assert "Dead for lack of treatment: Ann" in gm.pick("Yes").said
    gm.ok("revive Ann")
    assert ann.sheet.character.status == "active" and ann.value("damage_points") > 0


def test_a_scene_passes_on_when_its_host_dies(table):
    ann, bob = table.player("Ann"), table.player("Bob")
    ann.ok("scene start Bar")
    bob.ok("scene join Ann")
    ann.ok("damage 40")
    ann.ok("die")
    assert "Bob now hosts" in ann.pick("Yes").said
    bob.ok("scene name Wake")
    bob.ok("scene end")


def test_a_dead_character_can_leave_a_scene(server):
    table = Table(server, "cyno")
    ann, bob, gm = table.player("Ann"), table.player("Bob"), table.gm()
    ann.ok("scene start Bar")
    bob.ok("scene join Ann")
    assert "Bob now hosts" in gm.ok("hurt Ann 100").said
    assert "Ann leaves" in ann.ok("scene leave").said
