"""A table that plays Cyno's Role-Play, and its dice."""

import pytest

from hudserver.rules.loading import build, shipped_data
from tests.table import Table

RULES = build(shipped_data("cyno"))
ATTRIBUTES = [rule.key for rule in RULES.in_group("attributes")]


@pytest.fixture
def table(server):
    return Table(server, "cyno")
