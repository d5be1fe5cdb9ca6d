"""Dice that stand once a character has rolled them."""

import pytest

from hudserver.errors import Refusal
from hudserver.features.creation.rules.mechanic import plan_of
from hudserver.features.creation.service import drafts
from hudserver.features.notecards import service as imports
from hudserver.rules.loading import shipped_data
from hudserver.rules.toml_file import merged
from hudserver.services.actor import Actor
from hudserver.services.documents import REVISION, Revision, RevisionRef
from hudserver.services.sheets import characters
from tests.shared import cyno
from tests.shared.cyno import ATTRIBUTES, RULES
from tests.table import Table

table = cyno.table


def rolled(player):
    return [player.value(key) for key in (*ATTRIBUTES, "education", "wealth", "damage_points_max")]


@pytest.mark.parametrize("ending", [[], ["character retire Ada"], ["damage 99"]])
def test_a_later_character_has_the_same_dice_until_a_gm_allows_fresh_ones(table, ending):
    ann, gm = table.avatar("Ann"), table.gm()
    ann.ok("create fighter Ada")
    first = rolled(ann)
    for command in [*ending, "draft discard", "draft preset thief"]:
        ann.ok(command, dice="")
    assert "no dice left" in ann.do("draft attributes roll").refused
    ann.ok("create medic Bea", dice="")
    assert rolled(ann) == first
    assert "GM role" in ann.do("reroll Ann").refused
    gm.ok("reroll Ann")
    assert "fresh roll" in ann.sync().told
    assert "already" in gm.do("reroll Bea").refused
    ann.ok("create medic Cat")
    assert rolled(ann) != first


def test_a_gm_cannot_allow_themselves_fresh_dice(table):
    gm = table.gm()
    gm.ok("create fighter Ada")
    assert "another GM" in gm.do("reroll Gail").refused


def test_the_race_is_fixed_once_its_dice_are_rolled(table):
    giant = {"races": {"giant": {"dice": dict.fromkeys(RULES.spec.races["human"].dice, "4d6")}}}

    def add_giants(game):
        game.tx.put(REVISION, "2", Revision(2, None, merged(shipped_data("cyno"), giant)))
        game.community.revision = RevisionRef(2, "cyno", "with giants")

    table.run(add_giants)
    ann = table.avatar("Ann")
    for command in ("draft race human", "draft race giant", "draft name Ada", "draft status roll"):
        ann.ok(command)
    assert "is fixed" in ann.do("draft race human").refused
    ann.ok("draft discard")
    ann.ok("create fighter Ada")
    assert ann.sheet.character.profile["race"] == "giant"


@pytest.mark.parametrize("preset", RULES.spec.presets)
@pytest.mark.parametrize("face", [1, 3, 6])
def test_a_quick_start_is_legal_whatever_the_dice(preset, face):
    class Loaded:
        def roll(self, sides):
            return min(face, sides)

    plan = plan_of(RULES)
    draft = plan.seeded(RULES.spec.presets[preset])
    draft.choices["name"] = {"name": "Ada"}
    for key in (key for key, step in plan.steps.items() if step.rolls):
        draft.rolled[key] = plan.roll(draft, key, Loaded())
    plan.fit(draft)
    made = plan.work_out(draft)
    assert made.problems() == []
    assert made.sheet.value("wisdom") == 3 * face
    assert made.steps["skills"].left < made.steps["skills"].budget


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, {"damage_points": 10, "power_points": 10, "money": 100, "actions": 5}),
        (
            {"wealth": 9, "power": 11, "intelligence": 14},
            {"money": 90, "power_points": 11, "spell_points": 154},
        ),
        ({"damage_points_max": 14, "money": 5}, {"damage_points": 14, "money": 5}),
        ({"damage_points": 14}, {"damage_points_max": 14}),
        ({"damage_points": 3}, {"damage_points": 3, "damage_points_max": 10}),
    ],
)
def test_a_character_made_by_staff_gets_what_was_left_out(table, given, expected):
    sheet = table.run(lambda game: characters.create_by_staff(game, None, "Ada", given))
    assert {key: sheet.value(key) for key in expected} == expected


def test_an_imported_character_is_no_way_to_fresh_dice(server):
    table = Table(server, "cyno")
    ann, gm = table.avatar("Ann"), table.gm()
    table.run(lambda game: imports.submit_for(game, ann.key, "Name: Ada\nRace: Human\nStrength: 18"))
    gm.ok("character reject Ada too strong")
    ann.ok("draft revise")
    assert ann.do("draft attributes roll").refused
    with pytest.raises(Refusal, match="can already roll afresh"):
        table.run(lambda game: drafts.allow_fresh_roll(game, game.avatar(ann.key)))
    ann.ok("character retire Ada")
    made = table.run(drafts.outcome, Actor(ann.key))
    assert made.steps["attributes"].awaits_dice and made.sheet.value("strength") != 18
    assert not table.events(kind="roll")
