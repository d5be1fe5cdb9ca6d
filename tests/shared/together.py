"""Two players who roll with or against each other."""

import pytest


@pytest.fixture
def ann(table):
    return table.player("Ann", "Mojo", hacking=60)


@pytest.fixture
def bob(table):
    return table.player("Bob", "Guard")


def click(player, *labels, dice=""):
    """Only the last click may roll."""
    for label in labels[:-1]:
        assert not player.pick(label, dice="").refused
    return player.pick(labels[-1], dice=dice)
