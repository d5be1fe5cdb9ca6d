"""Two Insilico characters, and a fight between them."""

import pytest

from hudserver.features.scenes.service.scenes import in_fight, scene_of

ANN_FIRST = "d100:80 d100:20"
HIT = "d100:30 d100:90"


@pytest.fixture
def pair(table):
    return table.player("Ann", items=["pistol"]), table.player("Bo", items=["armoured_vest"])


@pytest.fixture
def duel(pair):
    ann, bo = pair
    ann.ok("fight Bo")
    bo.ok("accept", ANN_FIRST)
    return pair


def fighting(player):
    return player.table.run(lambda game: in_fight(game, game.sheet_of(player.key)))


def scene(player):
    return player.table.run(lambda game: scene_of(game, game.sheet_of(player.key)))
