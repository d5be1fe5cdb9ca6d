"""Answering offers. The family that makes a kind of offer says what accepting it does, with `on_accept`."""

from collections.abc import Callable, Iterable

from hudserver.commands.call import Call, Stale
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.loader import Hook
from hudserver.rules.names import label_of
from hudserver.rules.sheet import Sheet
from hudserver.services import offers
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.sheets import acting

Acceptance = Callable[[Call, Offer], None]

_acceptances: dict[str, Acceptance] = {}
_declinings: dict[str, Acceptance] = {}
_advice: dict[str, Callable[[Sheet], str]] = {}

# Gives further buttons for an offer's prompt.
offer_buttons = Hook[Callable[[Game, Offer], Iterable[Option]]]("commands")


def on_accept(kind: str, advice: Callable[[Sheet], str] | None = None) -> Callable[[Acceptance], Acceptance]:
    """The handler may read further arguments. The offer is used up in the same commit as what it does.

    `advice` gives a line to show under the offer, for the character who is to answer it.
    """
    if advice:
        _advice[kind] = advice
    return lambda handler: _acceptances.setdefault(kind, handler)


def on_decline(kind: str) -> Callable[[Acceptance], Acceptance]:
    """For a kind of offer on whose answer others wait."""
    return lambda handler: _declinings.setdefault(kind, handler)


@command(
    "offer",
    "Shows an offer that waits for your answer: a contest, trade, invitation or request for help.",
    aliases=["offers"],
    menu="Offers",
    when=lambda game: bool(offers.received(game)),
    order=4,
)
def show(call: Call) -> None:
    offer = _read_offer(call, "offer", offers.received(call.game))
    lines = [offer.text]
    if (advise := _advice.get(offer.kind)) and offer.recipient_character:
        lines.append(advise(call.game.sheet(offer.recipient_character)))
    options = [Option("Accept", f"accept {offer.id}"), Option("Decline", f"decline {offer.id}")]
    call.ask(lines, options + [each for add in offer_buttons for each in add(call.game, offer)])


@command("offered ID", personal=True)
def deliver(call: Call) -> None:
    """Sent for a waiting notice, and silent if the offer has been answered or withdrawn since."""
    if any(offer.id == call.words.peek() for offer in offers.received(call.game)):
        show(call)


@command("accept", "Accepts the offer that waits for you.", aliases=["yes"])
def accept(call: Call) -> None:
    offer = _read_offer(call, "accept", offers.received(call.game))
    offers.accept(call.game, offer)
    _acceptances[offer.kind](call, offer)
    if call.step.typed:
        call.confirm("Accept this?", offer.text)


@command("decline", "Turns down the offer that waits for you.", aliases=["no"])
def decline(call: Call) -> None:
    offer = _read_offer(call, "decline", offers.received(call.game))
    offers.decline(call.game, offer)
    call.reply.tell(f"Declined: {offer.text}")
    after_declining(call, offer)


def after_declining(call: Call, offer: Offer) -> None:
    if follow := _declinings.get(offer.kind):
        follow(call, offer)


@command(
    "withdraw",
    "Takes back an offer that you made.",
    menu="More/Withdraw offer",
    when=lambda game: bool(offers.sent(game)),
    order=90,
)
def withdraw(call: Call) -> None:
    offer = _read_offer(call, "withdraw", offers.sent(call.game))
    offers.withdraw(call.game, offer)
    call.reply.tell(f"Withdrawn: {offer.text}")


def _read_offer(call: Call, name: str, among: list[Offer]) -> Offer:
    by_id = {offer.id: offer for offer in among}
    if (offer := by_id.get(call.words.peek())) is not None:
        call.words.take()
    elif not among or call.words.text.startswith(offers.ID_MARK):
        raise Stale("That offer is no longer open." if call.words else "No offer is waiting.")
    elif len(among) == 1:
        offer = among[0]
    else:
        options = [
            Option(label_of(each.kind), f"{name} {each.id} {call.words.text}".rstrip(), each.text)
            for each in among
        ]
        call.ask("Which offer?", options)
    call.restate(f"{name} {offer.id}")
    if name != "withdraw" and offer.recipient_character:
        answerer = call.game.sheet(offer.recipient_character)
        if answerer.avatar is None and answerer.character.status == "active":
            acting.play(call.game, answerer)
    return offer
