"""A price under a misspelt key would put a useless item on sale."""

import pytest

from hudserver.commands.ruleset_check import inspect_file
from hudserver.services.house_rules import revisions


def rules(key, more=""):
    return f"extends = 'insilico'\n[items.{key}]\nprice.credits = 900\n{more}"


@pytest.mark.parametrize(
    ("key", "meant"),
    [("machinegun", "machine_gun"), ("Pistols", "pistol"), ("armored_vest", "armoured_vest")],
)
def test_a_price_under_a_misspelt_key_is_a_mistake(key, meant):
    [mistake] = inspect_file(rules(key)).found.mistakes
    assert mistake.key == f"items.{key}"
    assert f"Did you mean {meant}?" in mistake.problem


@pytest.mark.parametrize(
    "source",
    [rules("Machine-Gun"), rules("rope"), rules("pistol_case"), rules("machinegun", "text = 'A toy'")],
)
def test_a_new_price_and_a_new_item_are_not(source):
    assert inspect_file(source).found.mistakes == []


def test_stored_rules_with_such_an_item_go_on_loading(table):
    table.run(lambda game: revisions.apply(game, rules("machinegun")))
    assert "Machinegun" in table.player("Ann", credits=900).ok("shop buy machinegun").text
