import random

import pytest

from hudserver.features.creation.rules.draft import Draft
from hudserver.features.creation.rules.mechanic import plan_of
from hudserver.rules.character import Trait
from hudserver.rules.loading import InvalidRuleset, build, shipped_data
from hudserver.rules.toml_file import merged
from hudserver.services.sheets.characters import blank, set_totals

RULES = build(shipped_data("insilico"))
PLAN = plan_of(RULES)


def from_preset(key):
    draft = PLAN.seeded(RULES.spec.presets[key])
    draft.choices["name"] = {"name": "Ann"}
    return PLAN.work_out(draft)


@pytest.mark.parametrize("preset", RULES.spec.presets)
def test_a_shipped_preset_spends_every_point_and_passes_the_audit(preset):
    made = from_preset(preset)
    assert [step.left for step in made.steps.values() if step.budget] == [0, 0, 0]
    assert made.problems() == PLAN.audit(made.sheet) == []


def test_choices_given_at_once_yield_every_problem_and_the_sheet_so_far():
    attributes = {"intelligence": 31, "perception": "lots", "beauty": 3}
    made = PLAN.work_out(Draft({"race": {"race": "elf"}, "attributes": attributes}))
    assert {(each.field, each.rule) for each in made.problems()} == {
        ("name", "required"),
        ("race", "choice"),
        ("intelligence", "range"),
        ("perception", "type"),
        ("beauty", "unknown"),
        ("", "unspent"),
    }
    assert (made.steps["attributes"].left, made.sheet.value("knowledge")) == (64, 36)


def test_any_legal_draft_passes_the_audit_of_its_sheet():
    pick, legal = random.Random(1), 0
    for _ in range(120):
        draft = PLAN.seeded(pick.choice(list(RULES.spec.presets.values())))
        wares = pick.sample(PLAN.work_out(Draft()).steps["starter"].fields, 3)
        starter = {f.key: pick.choice(f.suggestions[:3]) if f.kind == "number" else f.key for f in wares}
        draft.choices |= {"name": {"name": "Ann"}, "starter": starter}
        if not (made := PLAN.work_out(draft)).problems():
            legal += 1
            assert PLAN.audit(made.sheet) == [], starter
    assert legal > 40


def test_the_books_mojo_is_illegal_only_for_his_health():
    mojo = blank(RULES, "Mojo", race="human")
    attributes = {"intelligence": 5, "perception": 30, "endurance": 25, "agility": 30, "strength": 25}
    set_totals(mojo, attributes | {"charisma": 5, "hacking": 60, "sneaking": 40, "ranged_weapons": 60})
    set_totals(mojo, {"health_max": 80})
    assert [(each.step, each.rule) for each in PLAN.audit(mojo)] == [("starter", "budget")]
    set_totals(mojo, {"health_max": 65})
    assert PLAN.audit(mojo) == []


def test_the_audit_lists_each_thing_that_creation_cannot_give():
    sheet = from_preset("hacker").sheet
    sheet.character.values |= {"prestige": 10, "intelligence": 31}
    sheet.character.traits["hero"] = Trait("achievement", "Hero")
    assert {(each.field, each.rule) for each in PLAN.audit(sheet)} == {
        ("prestige", "unexplained"),
        ("hero", "unexplained"),
        ("intelligence", "cap"),
        ("", "budget"),
    }


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"presets": {"hacker": {"values": {"intelligence": 31}}}}, "hacker breaks a rule. Intelligence"),
        ({"presets": {"hacker": {"values": {"prestige": 5}}}}, "No step asks for prestige"),
        ({"mechanics": {"creation": {"steps": {"race": {"kind": "rase"}}}}}, "steps.race.kind"),
        ({"mechanics": {"creation": {"steps": {"attributes": {"budget": 500}}}}}, "Nobody could spend"),
        ({"mechanics": {"creation": {"order": ["atributes"]}}}, "Did you mean attributes"),
    ],
)
def test_an_illegal_preset_or_step_is_a_mistake_in_the_ruleset(change, complaint):
    with pytest.raises(InvalidRuleset, match=complaint):
        build(merged(shipped_data("insilico"), change))
