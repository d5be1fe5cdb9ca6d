"""A GM, two players, and ways to look at and change the NPCs that they meet."""

import pytest

from hudserver.services.sheets import roster


@pytest.fixture
def gm(table):
    return table.gm()


@pytest.fixture
def ann(table):
    return table.player("Ann", items=["pistol"])


@pytest.fixture
def bo(table):
    return table.player("Bo")


def npc(table, name="Guard"):
    return table.run(lambda game: roster.need_who(game, name))


def change(table, name, edit):
    def apply(game):
        edit(roster.need_who(game, name).character)
        game.record("adjust", "Set up", visibility="staff")

    table.run(apply)
