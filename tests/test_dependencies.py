"""pyproject.toml names every package that is imported, so that none is there only because another brings it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tests.processes import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
TO_RUN = PROJECT["dependencies"]
TO_TEST = [*TO_RUN, *PROJECT["optional-dependencies"]["dev"]]
OWN = {"hudserver", "tests", "benchmarks"}


def name_of(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported_in(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "requirements"),
    [("hudserver", TO_RUN), ("deploy", TO_RUN), ("tests", TO_TEST), ("benchmarks", TO_TEST)],
)
@pytest.mark.slow
def test_whatever_is_imported_is_declared(folder, requirements):
    declared, providers = set(map(name_of, requirements)), packages_distributions()
    outside = set(imported_in(folder)) - sys.stdlib_module_names - OWN
    assert outside
    assert {
        each for each in outside if not declared & set(map(name_of, providers.get(each, [each])))
    } == set()


def test_whatever_is_declared_is_pinned():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    assert set(map(name_of, TO_TEST)) - {name_of(line) for line in lines if "==" in line} == set()


@pytest.mark.parametrize("name", ["gunicorn", "redis"])
def test_a_package_whose_internals_are_used_has_an_upper_bound(name):
    assert "<" in next(each for each in TO_RUN if name_of(each) == name)
