"""Importing a card."""

from hudserver.features.notecards import service as imports
from hudserver.services.actor import Actor


def imported(table, text, name="Ann"):
    player = table.avatar(name)
    table.run(lambda game: imports.submit(game, text), Actor(player.key))
    return player
