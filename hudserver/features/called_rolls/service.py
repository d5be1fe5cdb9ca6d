"""Rolls that a GM calls for. The GM sets the terms, and the player only rolls or declines."""

from collections.abc import Sequence

import msgspec

from hudserver.dice.notation import Notation
from hudserver.errors import Refusal
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet
from hudserver.rules.terms import Plan
from hudserver.services import offers, rolls
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.store.events import Event
from hudserver.text import aside, checked

CALLED_ROLL = "called_roll"


def call_for(game: Game, sheets: Sequence[Sheet], wanted: Plan | Notation, comment: str = "") -> None:
    game.require(Role.GM)
    comment = checked(comment, "comment", required=False)
    if not sheets:
        raise Refusal("There is nobody near with a character that can roll.")
    for sheet in sheets:
        game.require_impartial(sheet)
        sheet.require_able(Action.ROLL)
        if isinstance(wanted, Plan):
            attempt, terms = wanted.attempt(sheet), {"plan": msgspec.to_builtins(wanted)}
            unusual = wanted.terms.target not in (None, attempt.test.target)
            title = f"{attempt.title}, against {attempt.target}" if unusual else attempt.title
        else:
            wanted.check(rolls.lookup_for(sheet))
            title, terms = str(wanted), {"dice": str(wanted)}
        _make_room(game, game.player_of(sheet))
        text = f"{game.actor_name} calls on {sheet.name} to roll {title}{aside(comment)}."
        offers.propose(game, CALLED_ROLL, text, None, sheet, terms | {"comment": comment})


def answer(game: Game, offer: Offer) -> Event:
    sheet, comment = game.sheet(offer.recipient_character or ""), offer.terms["comment"]
    if "plan" in offer.terms:
        attempt = msgspec.convert(offer.terms["plan"], Plan).attempt(sheet)
        event = rolls.roll_test(game, sheet, attempt, comment, called=True)
    else:
        event = rolls.roll_dice(game, Notation.parse(offer.terms["dice"]), comment, sheet=sheet)
    rolls.tell_absent(game, offer.sender, event)
    return event


def _make_room(game: Game, player: str | None) -> None:
    """Drops the oldest unanswered call, so that one idle player cannot block a call to everyone."""
    waiting = offers.sent(game)
    to_player = [each for each in waiting if each.recipient == player]
    all_calls = [each for each in waiting if each.kind == CALLED_ROLL]
    for crowded, most in ((to_player, offers.MOST_TO_ONE_PLAYER), (all_calls, offers.MOST_SENT)):
        if len(crowded) >= most and (calls := [each for each in crowded if each.kind == CALLED_ROLL]):
            offers.close(game, calls[0])
            return
