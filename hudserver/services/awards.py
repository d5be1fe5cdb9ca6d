"""GMs' awards."""

from collections.abc import Sequence

from hudserver.errors import Refusal
from hudserver.rules.mechanics.awards import AWARD, Awards
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.text import aside, checked

LARGEST_AWARD = 100_000
_MOST_NAMED = 6


def award(game: Game, sheets: Sequence[Sheet], amount: int, reason: str) -> Event:
    """One event, however many receive it."""
    game.require(Role.GM)
    balance = game.rules.need(Awards).balance
    if not 1 <= amount <= LARGEST_AWARD:
        raise Refusal(f"An award must be from 1 to {LARGEST_AWARD:,}.", field="amount")
    reason = checked(reason, "reason")
    sheets = list({sheet.id: sheet for sheet in sheets}.values())
    if not sheets:
        raise Refusal("There is nobody with a character to award.")
    for sheet in sheets:
        game.require_impartial(sheet)
        if sheet.character.status != "active":
            raise Refusal(f"{sheet.name} is {sheet.states()[0]}.")
        sheet.add(balance, amount)
    text = game.rules.say(
        AWARD,
        giver=game.actor_name,
        names=names_of(sheets),
        reason=aside(reason),
        amount=amount,
        balance=game.rules.label(balance) + (" each" if len(sheets) > 1 else ""),
    )
    return game.record("award", text, about=sheets, reason=reason)


def names_of(sheets: Sequence[Sheet]) -> str:
    names = [sheet.name for sheet in sheets]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} others"]
    return listed(names)
