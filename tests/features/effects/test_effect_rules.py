"""What `ruleset check` makes of effects."""

import pytest

from hudserver.commands.ruleset_check import inspect_file
from hudserver.features.effects.rules.effect import BARRED, Effect
from tests.processes import ROOT


@pytest.mark.parametrize(
    ("lines", "key", "problem"),
    [
        ("lasts = 'a while'", "effects.x.lasts", "not a length"),
        ("damage = '1d4'\nevery = 'hour'", "effects.x.damage", "whole number"),
        ("damage = 1\nheals = 1", "effects.x.heals", "cannot both"),
        ("bars = ['atack']", "effects.x.bars", "Did you mean attack"),
        ("modifiers = { health = -1 }", "effects.x.modifiers.health", "health_max"),
        ("stacking = 'add'", "effects.x.most_stacks", "how many times"),
        ("most_stacks = 2", "effects.x.most_stacks", "only with"),
        ("stacking = 'extend'", "effects.x.stacking", "Only a time or rounds"),
        ("[items.knife.weapon]\neffect = 'y'", "items.knife.weapon.effect", "not one of the effects"),
        ("[items.pill]\nboost.modifiers = { agility = 1 }", "items.pill.boost.seconds", "required"),
    ],
)
def test_a_mistake_is_named(lines, key, problem):
    [mistake] = inspect_file(f"extends = 'insilico'\n[effects.x]\n{lines}").found.mistakes
    assert mistake.key == key
    assert problem in mistake.problem


def test_every_key_and_every_bar_is_described():
    page = (ROOT / "docs/owners/mechanics/effects.md").read_text()
    assert [word for word in (*Effect.__struct_fields__, *BARRED) if f"`{word}`" not in page] == []
