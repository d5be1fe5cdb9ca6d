"""Requests for perks. One waits for as long as it takes, and nothing is paid until a GM approves it."""

import copy

import msgspec

from hudserver.errors import NotFound, Refusal
from hudserver.features.perks.rules import PERK, Perks
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet
from hudserver.services import personal_data
from hudserver.services.access.roles import notify_staff
from hudserver.services.actor import Role
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, aside, checked, quoted

WAITING = "perk_requests"
MOST_LISTED = 100


event_kind("perk", undo=None)


class PerkRequest(msgspec.Struct):
    """`price` is what the player agreed to pay."""

    character: str
    name: str
    price: dict[str, int]


# By character id.
PERK_REQUEST = personal_data.owned(
    Kind("perk_request", PerkRequest, indexes=lambda request: [(WAITING, request.character)]),
    "character",
    exported_as="perk_request",
)


def request(game: Game, sheet: Sheet, name: str) -> Event:
    game.require_control(sheet)
    sheet.require_able(Action.ADVANCE)
    rule, name = game.rules.need(Perks), checked(name, "perk", NAME_LENGTH)
    if earlier := pending(game, sheet.id):
        raise Refusal(f"{sheet.name} is waiting to hear about {quoted(earlier.name)}. Cancel that first.")
    # Tried on a copy, so that no GM is asked about what could not be bought.
    rule.buy(Sheet(copy.deepcopy(sheet.character), sheet.rules), name)
    game.tx.put(PERK_REQUEST, sheet.id, PerkRequest(sheet.id, name, dict(rule.price)))
    text = f"{sheet.name} asks for the perk {quoted(name)}: {game.rules.amounts(rule.price)} if a GM approves"
    event = game.record("perk", text, about=[sheet], visibility="private", facts={"awaits": "perk"})
    notify_staff(game, f"{text}. See GM > Rewards > Perks.", receipt=event.receipt)
    return event


def pending(game: Game, character_id: str) -> PerkRequest | None:
    return game.tx.get(PERK_REQUEST, character_id)


def need_pending(game: Game, sheet: Sheet) -> PerkRequest:
    found = pending(game, sheet.id)
    if found is None:
        raise NotFound(f"{sheet.name} has no request for a perk waiting.")
    return found


def waiting(game: Game) -> list[str]:
    """The ids of the characters that have asked."""
    game.require(Role.GM)
    return game.tx.members(WAITING, limit=MOST_LISTED)


def cancel(game: Game, sheet: Sheet) -> Event:
    game.require_control(sheet)
    text = f"{sheet.name} no longer asks for the perk {quoted(_take(game, sheet).name)}: nothing is spent"
    return game.record("perk", text, about=[sheet], visibility="private")


def approve(game: Game, sheet: Sheet) -> Event:
    game.require(Role.GM)
    game.require_impartial(sheet)
    sheet.require_able(Action.ADVANCE)
    rule, asked = game.rules.need(Perks), _take(game, sheet)
    if any(amount > asked.price.get(key, 0) for key, amount in rule.price.items()):
        raise Refusal(f"The price has risen since {sheet.name} asked. Reject this, and let them ask again.")
    rule.buy(sheet, asked.name)
    text = game.rules.say(
        PERK,
        giver=game.actor_name,
        perk=quoted(asked.name),
        name=sheet.name,
        cost=game.rules.amounts(rule.price),
    )
    return game.record("purchase", text, about=[sheet], visibility="private", facts={"perk": asked.name})


def reject(game: Game, sheet: Sheet, note: str) -> Event:
    game.require(Role.GM)
    game.require_neutral(sheet)
    note, perk = checked(note, "note"), quoted(_take(game, sheet).name)
    text = f"{game.actor_name} turns down the perk {perk} for {sheet.name}{aside(note)}: nothing is spent"
    return game.record("perk", text, about=[sheet], visibility="private", reason=note)


def _take(game: Game, sheet: Sheet) -> PerkRequest:
    found = need_pending(game, sheet)
    game.tx.delete(PERK_REQUEST, sheet.id)
    return found
