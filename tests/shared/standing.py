"""A player with some prestige and reputation, and a GM."""

import pytest


@pytest.fixture
def ann(table):
    return table.player("Ann", "Mojo", prestige=300, agis_reputation=20)


@pytest.fixture
def gm(table):
    return table.gm("Gail", "Warden")
