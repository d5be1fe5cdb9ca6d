"""Payments and trades between players. They only move things: nothing is made and nothing is lost."""

from collections.abc import Sequence

import msgspec

from hudserver.errors import Refusal
from hudserver.features.gear.rules import goods, wording
from hudserver.features.gear.rules.goods import Goods
from hudserver.features.gear.service import starting_goods
from hudserver.features.gear.service.shop import require_free
from hudserver.rules.sheet import Sheet
from hudserver.services import offers
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.store.events import Event
from hudserver.text import aside, checked

TRADE = "trade"


class _Terms(msgspec.Struct):
    revision: int
    given: Goods
    wanted: Goods


def require_partners(game: Game, first: Sheet, second: Sheet) -> None:
    """`first` is the one who is acting."""
    if first.id == second.id:
        raise Refusal("Choose someone other than yourself.")
    if first.avatar and first.avatar == second.avatar:
        raise Refusal("Nothing can pass between two characters of one avatar.")
    require_free(game, first, "trade")
    require_free(game, second, "trade")
    # A GM who plays a character without an avatar must not enrich their own from it.
    if first.avatar is None:
        game.require_impartial(second)


def require_same_rules(game: Game, revision: int) -> None:
    if revision != game.community.revision.number:
        raise Refusal("The rules have changed since that offer was made. Ask for a new one.")


def hand_over(game: Game, sides: Sequence[tuple[Sheet, Goods, Sheet]]) -> None:
    """`goods.exchange`, for what players pass to each other."""
    for owner, given, _ in sides:
        goods.require_movable(owner, given)
        if goods.affords(owner, given):
            received = next((each for _, each, receiver in sides if receiver is owner), None)
            starting_goods.require_spare(game, owner, given, received)
    goods.exchange(sides)


def pay(game: Game, sheet: Sheet, to: Sheet, key: str, amount: int, reason: str = "") -> Event:
    game.require_control(sheet)
    require_partners(game, sheet, to)
    reason = checked(reason, "reason", required=False)
    hand_over(game, [(sheet, Goods({key: amount}), to)])
    what = sheet.rules.amounts({key: amount})
    text = sheet.rules.say(wording.PAID, name=sheet.name, target=to.name, reason=aside(reason), amount=what)
    return game.record("transfer", text, about=[sheet, to], visibility="private", reason=reason)


def check(game: Game, sheet: Sheet, other: Sheet, given: Goods, wanted: Goods) -> None:
    """The other's balances are not looked at, or offers could be used to find them out."""
    game.require_control(sheet)
    require_partners(game, sheet, other)
    goods.require_movable(sheet, given)
    goods.require_movable(other, wanted)
    if not goods.affords(sheet, given):
        has = sheet.rules.amounts({key: sheet.value(key) for key in given.balances})
        raise Refusal(f"{sheet.name} has {has}, and this takes {sheet.rules.amounts(given.balances)}.")


def propose(game: Game, sheet: Sheet, other: Sheet, given: Goods, wanted: Goods) -> Offer:
    check(game, sheet, other, given, wanted)
    if not given and not wanted:
        raise Refusal("A trade needs something on at least one side.")
    starting_goods.require_spare(game, sheet, given, wanted)
    rules = sheet.rules
    text = f"{sheet.name} offers {other.name} {given.text(rules)} in return for {wanted.text(rules)}."
    terms = _Terms(game.community.revision.number, given, wanted)
    return offers.propose(game, TRADE, text, sheet, other, msgspec.to_builtins(terms))


def accept(game: Game, offer: Offer) -> Event:
    sender, recipient = offers.parties(game, offer)
    game.require_control(recipient)
    terms = msgspec.convert(offer.terms, _Terms)
    require_same_rules(game, terms.revision)
    require_partners(game, recipient, sender)
    if not goods.affords(sender, terms.given):
        raise Refusal(f"{sender.name} can no longer pay {sender.rules.amounts(terms.given.balances)}.")
    hand_over(game, [(sender, terms.given, recipient), (recipient, terms.wanted, sender)])
    rules = sender.rules
    text = rules.say(
        wording.TRADED,
        name=sender.name,
        target=recipient.name,
        given=terms.given.text(rules),
        received=terms.wanted.text(rules),
    )
    return game.record("transfer", text, about=[sender, recipient], visibility="private")
