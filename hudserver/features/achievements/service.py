"""Granting and removing achievements."""

from collections.abc import Sequence

from hudserver.errors import Refusal
from hudserver.features.achievements.rules import ACHIEVED, WITHDRAWN, Achievements
from hudserver.rules.sheet import Sheet, names_of, require_active
from hudserver.services.actor import Role
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, checked, quoted

event_kind("achievement", undo=None)


def grant(game: Game, sheets: Sequence[Sheet], title: str) -> Event:
    """Those who have it already are passed over."""
    game.require(Role.GM)
    rule, title = game.rules.need(Achievements), checked(title, "achievement", NAME_LENGTH)
    if not sheets:
        raise Refusal("There is nobody with a character to receive it.")
    lacking = [sheet for sheet in sheets if not rule.has(sheet, title)]
    if not lacking:
        raise Refusal(f"That achievement is already held by {names_of(sheets)}.")
    for sheet in lacking:
        game.require_impartial(sheet)
        require_active(sheet)
        rule.add(sheet, title)
    text = game.rules.say(ACHIEVED, giver=game.actor_name, names=names_of(lacking), title=quoted(title))
    return game.record("achievement", text, about=lacking)


def remove(game: Game, sheet: Sheet, title: str) -> Event:
    game.require(Role.GM)
    game.require_impartial(sheet)
    title = game.rules.need(Achievements).remove(sheet, title)
    text = game.rules.say(WITHDRAWN, giver=game.actor_name, name=sheet.name, title=quoted(title))
    return game.record("achievement", text, about=[sheet], visibility="private")
