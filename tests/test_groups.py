"""A GM's commands on a group of characters."""

import pytest

from hudserver.services import groups
from hudserver.services.sheets import characters
from tests.menus import click
from tests.table import Table

COMMANDS = [
    ("award {} 5 a good scene", "prestige", 5),
    ("grant {} 5 credits wages", "credits", 5),
    ("heal {} 5", "health", 5),
    ("hurt {} 5", "health", -5),
    ("effect {} dizzy agility -5 for 1h", "agility", -5),
]


@pytest.fixture
def cast(table):
    players = [table.player(name, health=10, agility=30) for name in ("Ann", "Bob", "Cy", "Dee", "Eve")]
    gm = table.gm("Gail", "Warden", health=10, agility=30)
    for each in [*players, gm]:
        each.ok("faction join agis")
    return players, gm


def crowd(table, size):
    def create(game, number):
        sheet = characters.blank(
            game.rules, f"Extra {number}", f"{number:08}-bbbb-4bbb-8bbb-bbbbbbbbbbbb", None
        )
        game.record("create", "made", about=[characters.admit(game, sheet.character)], visibility="staff")

    for number in range(size):
        table.run(lambda game, number=number: create(game, number))


@pytest.mark.parametrize("who", ["near", "Everyone", "faction agis", "AGIS"])
@pytest.mark.parametrize(("typed", "key", "change"), COMMANDS)
def test_a_group_is_one_event_without_the_gm_and_is_undone_whole(table, cast, who, typed, key, change):
    players, gm = cast
    before, events = gm.value(key), len(table.events())
    receipt = gm.ok(typed.format(f"{who} except Dee,eve")).receipt
    assert len(table.events()) == events + 1
    assert [each.value(key) - before for each in [*players, gm]] == [change] * 3 + [0] * 3
    gm.ok(f"undo {receipt}")
    assert {each.value(key) for each in players} == {before}


def test_a_group_is_chosen_by_menus(cast):
    players, gm = cast
    click(gm, "GM…", "Hurt", "A faction", "AGIS", "Leave out…", "✓ Ann", "Done: 4", "3", "Health")
    assert [each.value("health") for each in players] == [10, 7, 7, 7, 7]
    assert "Bob takes 3 damage: Health 7/" in players[1].sync().told
    click(gm, "GM…", "Table…", "Effects", "Give", "Everyone near")
    gm.answer("Dazed")
    assert "Ann" in gm.pick("Give").said
    assert all(each.sheet.character.conditions for each in players)


def test_a_scene_includes_its_npcs_for_harm_but_not_for_rewards(cast):
    (ann, *_), gm = cast
    ann.ok("scene start Docks")
    gm.ok("npc spawn guard")
    gm.ok("npc join guard Ann")
    assert "Guard" in gm.ok("hurt scene 1").said
    assert "Guard" not in gm.ok("grant scene 1 credits found").said


def test_a_groups_effect_is_undone_although_it_has_ended_for_one(cast):
    (ann, bob, *_), gm = cast
    receipt = gm.ok("effect near dizzy agility -5").receipt
    gm.ok("effect end ann")
    gm.ok(f"undo {receipt}")
    assert (ann.value("agility"), bob.value("agility")) == (30, 30)


def test_a_character_comes_before_a_faction_of_the_same_name(table, cast):
    arcadia = table.player("Fay", "Agisella")
    cast[1].ok("award agis 5 thanks")
    assert (arcadia.value("prestige"), cast[0][0].value("prestige")) == (5, 0)


def test_the_daily_cap_counts_everyone(table, cast):
    table.set(daily_award_cap=24)
    assert "this takes 25" in cast[1].do("award everyone 5 thanks").refused


def test_a_group_past_the_limit_is_refused(cast, monkeypatch):
    monkeypatch.setattr(groups, "LARGEST_GROUP", 4)
    assert "at most 4 characters" in cast[1].do("heal everyone 5").refused


@pytest.mark.parametrize("size", [150, pytest.param(1000, marks=pytest.mark.slow)])
def test_a_crowd_takes_one_chat_line_and_one_reply(table, size):
    crowd(table, size)
    gm = table.gm()
    for typed in [*(each for each, _, _ in COMMANDS), "hurt {} 500"]:
        answer = gm.ok(typed.format("everyone"))
        assert (len(answer.all("say")), answer.all("more"), answer.all("nudge")) == (1, [], [["near"]])
        assert len(table.events()[0].characters) == size
        assert len(gm.ok(f"undo {answer.receipt}").all("say")) == 1


def test_a_crowds_new_levels_do_not_flood_chat(table):
    game = Table(table.server, "fsrpg", "levels")
    players = [game.player(f"Player{letter}") for letter in "abcdefghijkl"]
    said = game.gm().ok("award everyone 5000 the finale").said
    assert "consequences for 4 more" in said
    assert players[-1].name not in said
    assert players[-1].name in players[-1].sync().told


@pytest.mark.parametrize("name", ["Near East", "Everyone Else", "Scene Kids", "Faction Nine"])
def test_a_faction_whose_name_begins_with_a_word_for_a_group_is_not_taken_for_that_group(table, name):
    ann, bob, gm = table.player("Ann", agility=30), table.player("Bob", agility=30), table.gm()
    gm.ok(f"faction create {name}")
    gm.ok(f"faction add {name} Ann")
    gm.ok(f"effect {name} dizzy agility -5")
    gm.ok(f"effect faction {name} slow agility -1")
    assert (ann.value("agility"), bob.value("agility")) == (24, 30)
