"""Adding to a profile."""

from hudserver.features.journal.rules import Journal
from hudserver.rules.sheet import Sheet, require_active
from hudserver.services.game import Game
from hudserver.store.events import Event


def add_note(game: Game, sheet: Sheet, text: str) -> Event:
    game.require_control(sheet)
    require_active(sheet)
    note = sheet.rules.need(Journal).add(sheet, text, game.now)
    said = f"{note.name} is added to {sheet.name}'s profile"
    return game.record("profile", said, about=[sheet], visibility="private")
