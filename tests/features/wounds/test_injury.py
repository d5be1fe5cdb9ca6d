"""Surgery in a scene, recovery and death."""

import pytest

from hudserver.services.sheets import characters
from tests.features.wounds.clinics import clinic
from tests.shared.together import click


@pytest.fixture
def doc(table):
    return table.player("Dee", "Doc", surgery=60)


@pytest.fixture
def ann(table):
    return table.player("Ann", "Mojo", health=0, wounds=12)


def test_surgery_and_recovery_by_menus(table, doc, ann):
    clinic(table, doc, ann)
    doc.do("menu")
    click(doc, "Health…", "Operate", "Mojo", "Surgery", "By wounds", "Alone")
    assert "Surgery, wounds -12" in ann.sync().prompt
    assert "47 against 48, success" in click(ann, "Accept", dice="d100:47").said
    ann.do("menu")
    assert "Wounds 5" in click(ann, "Health…", "Recover", dice="d10:7").said
    assert "Health can next recover in 1 hour" in ann.do("sheet").told


def test_surgery_with_helpers_by_menus(table, doc, ann):
    bob = table.player("Bob")
    clinic(table, doc, ann)
    doc.do("operate")
    click(doc, "Mojo", "Surgery", "Difficult", "With helpers", "Everyone near")
    for player in (bob, ann):
        player.sync()
        assert not click(player, "Accept").refused
    assert "Mojo has agreed" in doc.sync().prompt
    assert "helped by Bob, operates on Mojo" in click(doc, "Roll now", dice="d100:49").said
    assert table.events(kind="surgery")[0].test.target == 50
    assert doc.do("team roll", dice="").refused


def test_the_surgeon_needs_a_medical_skill_and_a_place_in_the_facility(table, doc, ann):
    clinic(table, ann)
    assert "must join" in doc.do("operate Mojo").refused
    clinic(table, doc, ann)
    assert "not Hacking" in doc.do("operate Mojo hacking").refused
    assert "Another player" in ann.do("operate Mojo").refused
    doc.ok("operate Mojo")
    clinic(table, doc, ann, facility=False)
    assert "facility" in ann.do("accept", dice="").refused


def test_a_declined_operation_is_never_rolled(table, doc, ann):
    table.player("Bob")
    clinic(table, doc, ann)
    doc.ok("operate Mojo with Bob", dice="")
    ann.ok("decline")
    assert "has not agreed" in doc.do("team roll", dice="").refused


def test_healing_every_wound_ends_a_flatline(table, doc, ann):
    clinic(table, doc, ann)
    doc.ok("operate Mojo")
    ann.ok("accept", dice="d100:100")
    assert "dying" in ann.sheet.states()
    table.gm().ok("heal Mojo 12")
    ann.ok("damage 1")
    assert ann.sheet.states() == ["defeated", "wounded", "critical"]


@pytest.mark.parametrize("via", [None, "chat"])
def test_death_always_takes_one_click_and_frees_the_avatar(table, ann, via):
    character = ann.sheet.id
    question = ann.do("die", via=via)
    assert ann.sheet.character.status == "active"
    answer = click(ann, "Yes")
    assert answer.said.startswith("Mojo has died")
    assert "Touch to make a character" in answer.status
    assert ann.sheet is None
    assert table.run(lambda game: game.sheet(character).character.status) == "dead"
    assert ann.do(f"pick {question.token} Yes").refused


def test_one_who_was_healed_meanwhile_does_not_die(table, ann):
    ann.do("die")
    table.gm().ok("heal Mojo 20")
    assert "neither defeated nor dying" in click(ann, "Yes").refused


def test_only_a_gm_confirms_an_npcs_death(table, ann):
    gm = table.gm()
    table.run(lambda game: characters.create_by_staff(game, None, "Drone", {"health": 0}))
    assert "GM role" in ann.do("die Drone").refused
    assert "not your character" in gm.do("slay Mojo").refused
    gm.do("menu")
    assert "Drone has died" in click(gm, "GM…", "Table…", "NPC dies", "Drone", "Yes").said
