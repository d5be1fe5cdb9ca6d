"""What the tests of the staff's pages share."""

import html
import re

import pytest

from tests.visitor import Visitor

C = "/c/main"
GAMES = ["insilico", "fsrpg", "cyno"]


def words(response):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", response.text)).split())


def hidden(response, name):
    return html.unescape(re.search(f'name="{name}" value="(.*?)"', response.text, re.DOTALL)[1])


def applicant(table, name, character):
    player = table.player(name, character)

    def hold(game):
        sheet = game.sheet_of(player.key)
        sheet.character.status = "pending"
        game.record("create", "held", about=[sheet])

    table.run(hold)
    return player


@pytest.fixture
def gail(table):
    return Visitor(table, table.gm())
