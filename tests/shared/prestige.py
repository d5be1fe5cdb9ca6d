"""Players with prestige to give and spend, and a GM."""

import pytest


@pytest.fixture
def ann(table):
    return table.player("Ann", "Mojo", prestige=1000, pool=50, hacking=59)


@pytest.fixture
def bob(table):
    return table.player("Bob", "Vera")


@pytest.fixture
def gm(table):
    return table.gm("Gail", "Warden", prestige=800)
