"""Agreeing to fight without turns, and ending that."""

from hudserver.commands.arguments import has_character
from hudserver.commands.call import Call
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.registry import command
from hudserver.features.actions.rules.mechanic import Fights
from hudserver.features.actions.service import consent
from hudserver.features.scenes.commands.turn_menu import advice_for
from hudserver.rules.ruleset import Ruleset
from hudserver.services.game import Game
from hudserver.services.offers import Offer


def _is_allowed(rules: Ruleset) -> bool:
    fights = rules.find(Fights)
    return fights is not None and fights.consent_seconds > 0 and fights.has_fights(rules)


def _has_agreed(game: Game) -> bool:
    return has_character(game) and bool(consent.partners(game, game.own_sheet()))


@command(
    "consent WHO",
    "Asks someone to fight without turns. Once they accept, either can attack the other with one click.",
    needs=_is_allowed,
    confirm=True,
)
def ask(call: Call) -> None:
    sheet = call.game.own_sheet()
    other = call.who("Ask whom to fight?")
    call.done()
    consent.ask(call.game, sheet, other)
    call.reply.tell(f"{other.name} has been asked. You can attack once they accept.")


@on_accept(consent.CONSENT, advice_for)
def accept(call: Call, offer: Offer) -> None:
    call.done()
    call.reply.announce(consent.agree(call.game, offer))


@command(
    "peace [WHO]",
    "Ends your agreement to fight without turns, with WHO or with everyone.",
    aliases=["consent end", "consent withdraw"],
    needs=_is_allowed,
    menu="Actions/Peace",
    when=_has_agreed,
    order=6,
)
def withdraw(call: Call) -> None:
    sheet = call.game.own_sheet()
    only = call.who("Stop fighting whom?") if call.words else None
    call.done()
    call.reply.announce(consent.withdraw(call.game, sheet, only))
