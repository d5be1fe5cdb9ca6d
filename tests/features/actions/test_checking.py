"""What `ruleset check` makes of actions."""

import re

import pytest

from hudserver.commands.ruleset_check import inspect_file
from hudserver.features.actions.rules.mechanic import Fights
from hudserver.features.actions.rules.spec import ActionSpec
from hudserver.rules.loading import build
from hudserver.rules.toml_file import read_toml
from tests.processes import ROOT

GAME = """name = "Checked"
groups.stats = {}
values.might = { group = "stats" }
"""
HEALTH = "pools.health = { max = 3 }\n"


def mistakes(source):
    return [str(each) for each in inspect_file(source).found.mistakes]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('damage = "mihgt"', "actions.hit.damage: “mihgt” is not known here. Did you mean might"),
        ('damage = "target.helth"', "Did you mean target.health"),
        ('roll = "1d20 + margin", against = 9, damage = 1', "known only after the roll"),
        ('roll = "1d20", score = "1d4", against = 9, damage = 1', "actions.hit.score: This cannot have dice"),
        ('damage = "6 / might"', "could be 0"),
        ('damage = "3x 1d6"', "must come to one number"),
        ("against = 9, damage = 1", "needs something to roll"),
        ('roll = "1d20", against = 9, defence = 1, damage = 1', "not both"),
        ('roll = "1d20", against = 9, damage = 1, on.crit = {}', "no such outcome"),
        ('roll = "1d20", against = 9, damage = 1, critical = 1, fumble = 20', "lower than critical"),
        ('damage = 1, effect = "dazed"', "not one of the effects"),
        ("damage = 1, cost = { health_max = 1 }", "cannot be spent"),
        ("targets = 2", "has no target"),
    ],
)
def test_a_mistake_is_named_once(keys, expected):
    [found] = mistakes(f"{GAME}{HEALTH}actions.hit = {{ {keys} }}")
    assert expected in found


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        (HEALTH + 'actions.hit = { roll = "1d20", damage = 1 }', "always rolls against 0"),
        (HEALTH + 'actions.hit = { roll = "1d20", against = 0, damage = 1 }', "always rolls against 0"),
        (HEALTH + 'actions.attack = { roll = "1d20", against = "1d20" }', "does no damage"),
        (HEALTH + "actions.hit = { damage = 0 }", "does no damage"),
        (HEALTH + 'actions.hit = { roll = "1d20", against = 21, damage = 1 }', "can never hit"),
        (HEALTH + "actions.hit = { damage = 1, opens_fight = false }", "could never begin"),
        ("pools.health = { max = 0 }\nactions.hit = { damage = 1 }", "maximum of 0"),
        (
            HEALTH
            + 'pools.ego = { max = 3, takes_damage = false }\nactions.hit = { damage = 1, pool = "ego" }',
            "no pool that puts a fighter out",
        ),
        (
            'tests.t = { dice = "1d20", compare = "at_least" }\nvalues.wits = { group = "stats", test = "t" }',
            "tests.t: This always rolls against 0",
        ),
    ],
)
def test_a_new_file_that_would_not_play_is_refused_but_stored_rules_still_load(rest, expected):
    [found] = mistakes(GAME + rest)
    assert expected in found
    assert build(read_toml(GAME + rest)).name == "Checked"


def test_a_defence_that_uses_the_attackers_value_is_pointed_out():
    rules = build(
        read_toml(GAME + HEALTH + 'actions.hit = { roll = "d20", against = "d20 + might", damage = 1 }')
    )
    assert ["target.might" in each.problem for each in rules.need(Fights).cautions(rules)] == [True]


def test_every_key_is_described():
    page = (ROOT / "docs/owners/mechanics/actions.md").read_text()
    shared = {"timeout_seconds", "most_extensions", "most_missed_turns", "styles", "catalogue"}
    keys = {*ActionSpec.__struct_fields__, *Fights.__struct_fields__} - shared
    assert [key for key in keys if not re.search(rf"`{key}[`. ]", page)] == []


@pytest.mark.parametrize(("target", "notes"), [("", 1), (', target = "enemy"', 0), (', target = "self"', 0)])
def test_a_harmful_effect_that_would_fall_on_its_caster_is_pointed_out(target, notes):
    freeze = f'actions.freeze = {{ roll = "3d6", against = 11, effect = "frozen"{target} }}'
    rules = build(read_toml(f'{GAME}{HEALTH}effects.frozen.bars = ["act"]\n{freeze}'))
    found = [each for mechanic in rules.mechanics for each in mechanic.cautions(rules)]
    assert sum("falls on whoever acts" in each.problem for each in found) == notes


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('damage = "1d4 + mihgt"', "not a value"),
        ('heals = "6 / might"', "could be 0"),
        ('damage = "might", every = "hour"', "whole number"),
    ],
)
def test_an_effects_dice_are_checked_like_any_others(keys, expected):
    [found] = mistakes(f"{GAME}{HEALTH}effects.rot = {{ {keys} }}")
    assert expected in found


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ('pools.mana = { max = "10 / %s" }', "pools.mana.max"),
        ('values.pace = { group = "stats", formula = "1.5 * 10 // %s" }', "values.pace.formula"),
        ('tests.t = { kind = "pool", dice = "d6", size = "6 / %s" }', "tests.t.size"),
    ],
)
def test_a_formula_that_an_effect_could_make_divide_by_zero_is_refused(line, place):
    game, weak = GAME + HEALTH, "effects.weak.modifiers.might = -1\n"
    [found] = mistakes(game + weak + line % "(might + 1)")
    assert found.startswith(f"{place}: This divides by")
    assert not mistakes(game + weak + line % "max(1, might)")
    assert not mistakes(game + line % "(might + 1)")
