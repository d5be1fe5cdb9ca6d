"""A table that plays FSRPG, and ways to look at and change its characters."""

import pytest

from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.features.modifications.rules import Modifications
from hudserver.features.qualities.rules import Qualities
from hudserver.rules.loading import build, shipped_data
from tests.table import Table

RULES = build(shipped_data("fsrpg"))
ABILITIES, WORKSHOP, QUALITIES = map(RULES.need, (Abilities, Modifications, Qualities))
STRONG = dict.fromkeys(("str", "agl", "con", "int", "wil", "per", "cl"), 7) | {"money": 10_000}
DAY = 86_400


@pytest.fixture
def table(server):
    return Table(server, "fsrpg")


def change(player, how):
    def run(game):
        how(game.sheet_of(player.key).character.conditions)
        game.record("test", "changed")

    player.table.run(run)


def moves(player):
    return {move.key: move for move in ABILITIES.moves(player.sheet)}


def highest(*notations):
    return " ".join(f"d{sides}:{sides}" for each in notations for _, n, sides in each.terms for _ in range(n))
