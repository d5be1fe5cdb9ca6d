"""Every public function and class of a release still imports under its old name and takes its old arguments."""

import ast
import importlib
import subprocess
import sys
from functools import reduce
from pathlib import Path

import pytest

from hudserver import old_names
from tests.fixtures.list_python_names import arguments_of

ROOT = Path(__file__).parents[1]
RELEASED = [line.split() for line in (ROOT / "tests/fixtures/names-1.txt").read_text().splitlines()]


def by_position(arguments):
    return [each.rstrip("=") for each in arguments if ":" not in each and "**" not in each]


def still_takes(old, new):
    """The same order, no default lost, and nothing new that must be given."""
    in_order = by_position(new)[: len(by_position(old))] == by_position(old)
    required = [
        {each.rstrip(":") for each in listed if "=" not in each and "*" not in each} for listed in (old, new)
    ]
    names = [{each.rstrip(":=") for each in listed} for listed in (old, new)]
    return in_order and required[1] <= required[0] and names[0] <= names[1]


def test_each_released_name_imports_and_takes_its_old_arguments():
    assert len(RELEASED) > 2000
    changed = []
    for module, name, *old in RELEASED:
        new = arguments_of(reduce(getattr, name.split("."), importlib.import_module(module))) or []
        if not still_takes(old, new):
            changed.append(f"{module}.{name}: {old} became {new}")
    assert changed == []


def test_the_comparison_notices_each_way_of_breaking_a_caller():
    assert still_takes(["a", "b="], ["a", "b=", "c=", "d:="])
    for new in (["b=", "a"], ["a", "b"], ["a"], ["a", "b=", "c:"], ["a", "b:="]):
        assert not still_takes(["a", "b="], new)


@pytest.mark.slow
def test_an_old_name_is_the_same_object_in_a_fresh_program():
    program = """
from hudserver.services.medicine import surgery
from hudserver.rules.creation.step import Step
from hudserver.rules.harm import Effect, PoolChange
from hudserver.rules.tests import *
import hudserver.rules.mechanics.wounds
from hudserver.features.wounds.rules import Wounds
from hudserver.features.wounds.service.surgery import perform_as_team
assert surgery.perform_as_team is perform_as_team and Effect is PoolChange and prepare
assert hudserver.rules.mechanics.wounds.Wounds is Wounds and Step.__name__ == "CreationStep"
"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=ROOT)


@pytest.mark.slow
def test_our_own_code_uses_the_new_names_alone():
    old = {f"hudserver.{each}".replace(":", ".") for each in (*old_names.MODULES, *old_names.NAMES)}
    files = [
        file for folder in ("hudserver", "tests", "benchmarks") for file in (ROOT / folder).rglob("*.py")
    ]
    used = {
        name
        for file in files
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.ImportFrom)
        for name in (node.module, *(f"{node.module}.{each.name}" for each in node.names))
    }
    assert used & old == set()
