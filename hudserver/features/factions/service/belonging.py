"""Membership, ranks and reputation. A GM can act for any faction, and an officer for their own."""

from hudserver.errors import Forbidden, Refusal
from hudserver.features.factions import rules as wording
from hudserver.features.factions.rules import OFFICE, Factions, Rank
from hudserver.rules.actions import Action
from hudserver.rules.character import Trait
from hudserver.rules.sheet import Sheet, require_active
from hudserver.services import offers
from hudserver.services.actor import GRANTABLE, Role
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.store.events import Event
from hudserver.text import aside, checked

PROMOTION = "promotion"


event_kind("faction", undo=None)
event_kind("reputation", undo=None)


def join(game: Game, sheet: Sheet, faction: str) -> Event:
    game.require_control(sheet)
    require_active(sheet)
    rule = game.rules.need(Factions)
    if current := rule.of(sheet):
        raise Refusal(f"{sheet.name} belongs to {rule.label(current)}, and must leave it first.")
    _strip(sheet)
    sheet.character.profile["faction"] = faction
    text = game.rules.say(wording.JOINS, name=sheet.name, faction=rule.label(faction))
    return game.record("faction", text, about=[sheet], visibility="private")


def leave(game: Game, sheet: Sheet) -> Event:
    """Rank and office are lost, and reputation stays. A GM can put anyone out."""
    if not game.owns(sheet):
        game.require(Role.GM)
        game.require_neutral(sheet)
    label = game.rules.need(Factions).label(need_faction(game, sheet))
    _strip(sheet)
    text = game.rules.say(wording.LEAVES, name=sheet.name, faction=label)
    return game.record("faction", text, about=[sheet], visibility="private")


def set_office(game: Game, sheet: Sheet, *, serving: bool) -> Event:
    game.require(Role.GM)
    rule, faction = game.rules.need(Factions), need_faction(game, sheet)
    if serving == (rule.office_of(sheet) is not None):
        raise Refusal(f"{sheet.name} is {'already' if serving else 'not'} an officer.")
    if serving:
        game.require_impartial(sheet)
        sheet.character.traits[OFFICE] = Trait(OFFICE, faction)
    else:
        game.require_neutral(sheet)
        del sheet.character.traits[OFFICE]
    phrase = wording.APPOINTED if serving else wording.DISMISSED
    text = game.rules.say(phrase, giver=game.actor_name, name=sheet.name, faction=rule.label(faction))
    return game.record("faction", text, about=[sheet], visibility="private")


def move_reputation(game: Game, sheet: Sheet, faction: str, step: int, reason: str) -> Event:
    rule, reason = game.rules.need(Factions), checked(reason, "reason")
    officer = _authority(game, sheet, faction)
    if officer and not rule.least_step <= abs(step) <= rule.most_step:
        raise Refusal(f"An officer moves reputation by {rule.least_step} to {rule.most_step}, up or down.")
    key = rule.list[faction].reputation
    moved = sheet.add_clamped(key, step)
    if not moved:
        raise Refusal(f"That would leave {sheet.name} at {sheet.reading(key)}.")
    text = game.rules.say(
        wording.REPUTATION,
        giver=officer.name if officer else game.actor_name,
        name=sheet.name,
        reason=aside(reason),
        change=f"{moved:+}",
        reading=sheet.reading(key),
    )
    return game.record("reputation", text, about=[sheet], visibility="private", reason=reason)


def promote(game: Game, sheet: Sheet) -> Event | Offer:
    """One rank up. A rank with a price is offered, because the member is the one who pays."""
    faction = need_faction(game, sheet)
    officer = _authority(game, sheet, faction)
    rank = _next_rank(game, sheet)
    if not any(rank.price.values()) or sheet.avatar is None:
        return _take_rank(game, sheet, rank, paid=True)
    text = (
        f"{officer.name if officer else game.actor_name} offers {sheet.name} the rank of {rank.label} "
        f"in {game.rules.need(Factions).label(faction)}, for {game.rules.amounts(rank.price)}."
    )
    terms = {"faction": faction, "rank": rank.label, "price": dict(rank.price)}
    return offers.propose(game, PROMOTION, text, officer, sheet, terms)


def accept_promotion(game: Game, offer: Offer) -> Event:
    sheet = game.sheet(offer.recipient_character or "")
    game.require_control(sheet)
    faction, rank = need_faction(game, sheet), _next_rank(game, sheet)
    if offer.sender_character:
        entitled = game.rules.need(Factions).office_of(game.sheet(offer.sender_character)) == faction
    else:
        entitled = GRANTABLE.get(game.avatar(offer.sender).role or "", Role.PLAYER) >= Role.GM
    if not entitled or offer.terms != {"faction": faction, "rank": rank.label, "price": rank.price}:
        raise Refusal("Things have changed since that promotion was offered. Ask for it again.")
    event = _take_rank(game, sheet, rank, paid=True)
    game.notify(offer.sender, event.text, receipt=event.receipt)
    return event


def set_rank(game: Game, sheet: Sheet, level: int) -> Event:
    """Any rank of the member's faction, with no price or requirement: for demotions and old characters."""
    game.require(Role.GM)
    game.require_impartial(sheet)
    require_active(sheet)
    faction = game.rules.need(Factions).list[need_faction(game, sheet)]
    if faction.level_of(sheet) == level:
        raise Refusal(f"{sheet.name} already holds that rank.")
    return _take_rank(game, sheet, faction.ranks[level], paid=False)


def need_faction(game: Game, sheet: Sheet) -> str:
    faction = game.rules.need(Factions).of(sheet)
    if faction is None:
        raise Refusal(f"{sheet.name} belongs to no faction.")
    return faction


def acts_for(game: Game) -> list[str]:
    """The factions in whose name the actor may act."""
    rule = game.rules.need(Factions)
    if game.role >= Role.GM:
        return list(rule.list)
    own = game.playing()
    return [office] if own and (office := rule.office_of(own)) else []


def _authority(game: Game, sheet: Sheet, faction: str) -> Sheet | None:
    """The officer who acts, or None for a GM."""
    require_active(sheet)
    if game.role >= Role.GM:
        game.require(Role.GM)
        game.require_impartial(sheet)
        return None
    if faction not in acts_for(game):
        raise Forbidden(f"This needs a GM, or an officer of {game.rules.need(Factions).label(faction)}.")
    if game.owns(sheet):
        raise Forbidden(f"{sheet.name} is your own character. Ask another officer or a GM.")
    return game.own_sheet()


def _next_rank(game: Game, sheet: Sheet) -> Rank:
    faction = game.rules.need(Factions).list[need_faction(game, sheet)]
    level = faction.level_of(sheet) + 1
    if level == len(faction.ranks):
        raise Refusal(f"There is no higher rank for {sheet.name}.")
    rank = faction.ranks[level]
    if rank.reputation is not None and (has := sheet.steady(faction.reputation)) < rank.reputation:
        label = game.rules.label(faction.reputation)
        raise Refusal(
            f"The rank of {rank.label} needs {label} {rank.reputation}, and {sheet.name} has {has}."
        )
    return rank


def _take_rank(game: Game, sheet: Sheet, rank: Rank, *, paid: bool) -> Event:
    label = game.rules.need(Factions).label(need_faction(game, sheet))
    text = game.rules.say(wording.RANKED, name=sheet.name, rank=rank.label, faction=label)
    kind = "faction"
    if paid and any(rank.price.values()):
        sheet.require_able(Action.ADVANCE)
        sheet.pay(rank.price)
        kind, text = "purchase", f"{text}, for {game.rules.amounts(rank.price)}"
    sheet.character.profile["rank"] = rank.label
    return game.record(kind, text, about=[sheet], facts={"rank": rank.label})


def _strip(sheet: Sheet) -> None:
    for field in ("faction", "rank"):
        sheet.character.profile.pop(field, None)
    sheet.character.traits.pop(OFFICE, None)
