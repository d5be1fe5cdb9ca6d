"""Membership, ranks and reputation. A GM can act for any faction, and a leader, or officer, for their own."""

from hudserver.errors import Forbidden, Refusal
from hudserver.features.factions import rules as wording
from hudserver.features.factions.rules import OFFICE, Factions, Rank, level_among
from hudserver.features.factions.service import directory
from hudserver.features.factions.service.directory import FactionRecord, faction_of, is_leader
from hudserver.rules.actions import Action
from hudserver.rules.character import Trait
from hudserver.rules.sheet import Sheet, require_active
from hudserver.services import offers
from hudserver.services.actor import GRANTABLE, Role
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.sheets.loose_names import meant
from hudserver.store.events import Event
from hudserver.text import aside, checked, quoted

PROMOTION = "promotion"
INVITATION = "faction_invitation"


event_kind("faction", undo=None)
event_kind("reputation", undo=None)


def join(game: Game, sheet: Sheet, faction: str) -> Event:
    game.require_control(sheet)
    wanted = directory.need(game, faction)
    if not wanted.open:
        raise Refusal(f"Joining {wanted.label} takes an invitation. Ask one of its leaders, or a GM.")
    return _enrol(game, sheet, wanted)


def add(game: Game, sheet: Sheet, faction: FactionRecord) -> Event:
    """A GM puts a character in without asking."""
    game.require(Role.GM)
    game.require_impartial(sheet)
    return _enrol(game, sheet, faction)


def invite(game: Game, sheet: Sheet, faction: FactionRecord) -> Offer:
    leader = _authority(game, sheet, faction)
    _require_free(game, sheet)
    text = f"{leader.name if leader else game.actor_name} invites {sheet.name} to join {faction.label}."
    return offers.propose(game, INVITATION, text, leader, sheet, {"faction": faction.key})


def accept_invitation(game: Game, offer: Offer) -> Event:
    sheet = game.sheet(offer.recipient_character or "")
    game.require_control(sheet)
    faction = directory.find(game, offer.terms["faction"])
    if faction is None or not _still_entitled(game, offer, faction):
        raise Refusal("Things have changed since that invitation was made. Ask for it again.")
    event = _enrol(game, sheet, faction)
    game.notify(offer.sender, event.text)
    return event


def leave(game: Game, sheet: Sheet) -> Event:
    """Rank and office are lost, and reputation stays. A GM can put anyone out, and a leader any who do not lead."""
    if not game.owns(sheet):
        _require_over(game, sheet)
    label = own_faction(game, sheet).label
    strip(sheet)
    text = game.rules.say(wording.LEAVES, name=sheet.name, faction=label)
    return game.record("faction", text, about=[sheet], visibility="private")


def set_office(game: Game, sheet: Sheet, *, serving: bool) -> Event:
    game.require(Role.GM)
    faction = own_faction(game, sheet)
    if serving == is_leader(sheet):
        title = "an officer" if faction.from_rules else "a leader"
        raise Refusal(f"{sheet.name} is {'already' if serving else 'not'} {title}.")
    if serving:
        game.require_impartial(sheet)
        require_active(sheet)
        sheet.character.profile["faction"] = faction.in_profile
        sheet.character.traits[OFFICE] = Trait(OFFICE, faction.in_profile)
        phrase = wording.APPOINTED if faction.from_rules else wording.LEADS
    else:
        game.require_neutral(sheet)
        del sheet.character.traits[OFFICE]
        phrase = wording.DISMISSED if faction.from_rules else wording.NO_LONGER_LEADS
    text = game.rules.say(phrase, giver=game.actor_name, name=sheet.name, faction=faction.label)
    return game.record("faction", text, about=[sheet], visibility="private")


def move_reputation(game: Game, sheet: Sheet, faction: str, step: int, reason: str) -> Event:
    rule, reason = game.rules.need(Factions), checked(reason, "reason")
    record = directory.need(game, faction)
    officer, key = _authority(game, sheet, record), record.reputation
    if key is None:
        raise Refusal(f"{record.label} keeps no reputation.")
    if officer and not rule.least_step <= abs(step) <= rule.most_step:
        raise Refusal(f"An officer moves reputation by {rule.least_step} to {rule.most_step}, up or down.")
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
    faction = own_faction(game, sheet)
    officer = _authority(game, sheet, faction)
    rank = _next_rank(game, sheet)
    if not any(rank.price.values()) or sheet.avatar is None:
        return _take_rank(game, sheet, rank, paid=True)
    text = (
        f"{officer.name if officer else game.actor_name} offers {sheet.name} the rank of {rank.label} "
        f"in {faction.label}, for {game.rules.amounts(rank.price)}."
    )
    terms = {"faction": faction.key, "rank": rank.label, "price": dict(rank.price)}
    return offers.propose(game, PROMOTION, text, officer, sheet, terms)


def demote(game: Game, sheet: Sheet) -> Event:
    """One rank down. Only a GM can take away a rank that has a price."""
    _require_over(game, sheet)
    ranks = own_faction(game, sheet).ranks
    level = level_among(ranks, sheet)
    if level < 1:
        raise Refusal(f"There is no lower rank for {sheet.name}.")
    if any(ranks[level].price.values()) and game.role < Role.GM:
        raise Forbidden(f"The rank of {ranks[level].label} is paid for, so only a GM can take it away.")
    return _take_rank(game, sheet, ranks[level - 1], paid=False)


def accept_promotion(game: Game, offer: Offer) -> Event:
    sheet = game.sheet(offer.recipient_character or "")
    game.require_control(sheet)
    faction, rank = own_faction(game, sheet), _next_rank(game, sheet)
    terms = {"faction": faction.key, "rank": rank.label, "price": rank.price}
    if not _still_entitled(game, offer, faction) or offer.terms != terms:
        raise Refusal("Things have changed since that promotion was offered. Ask for it again.")
    event = _take_rank(game, sheet, rank, paid=True)
    game.notify(offer.sender, event.text, receipt=event.receipt)
    return event


def set_rank(game: Game, sheet: Sheet, level: int) -> Event:
    """Any rank of the member's faction, with no price or requirement: for demotions and old characters."""
    game.require(Role.GM)
    game.require_impartial(sheet)
    require_active(sheet)
    ranks = own_faction(game, sheet).ranks
    if level_among(ranks, sheet) == level:
        raise Refusal(f"{sheet.name} already holds that rank.")
    return _take_rank(game, sheet, ranks[level], paid=False)


def place(
    game: Game, sheet: Sheet, faction: FactionRecord, rank: str = "", leader: bool | None = None
) -> None:
    """For a GM's form: makes the character a member, with that rank and office where they are given."""
    game.require(Role.GM)
    level = meant(rank, ((each.label, n) for n, each in enumerate(faction.ranks)))
    if rank.strip() and level is None:
        raise Refusal(f"{faction.label} has no rank called {quoted(rank[:64])}.", field="rank")
    if faction_of(game, sheet) != faction:
        add(game, sheet, faction)
    if level not in (None, level_among(faction.ranks, sheet)):
        set_rank(game, sheet, level or 0)
    if leader not in (None, is_leader(sheet)):
        set_office(game, sheet, serving=bool(leader))


def expel(game: Game, sheet: Sheet, faction: FactionRecord) -> Event:
    """For a GM's form, which may have been opened before the member moved to another faction."""
    game.require(Role.GM)
    if faction_of(game, sheet) != faction:
        raise Refusal(f"{sheet.name} does not belong to {faction.label}.")
    return leave(game, sheet)


def roster_of(game: Game, faction: FactionRecord) -> list[Sheet]:
    """For its members and for staff: leaders first, and then from the highest rank down."""
    own = game.playing() if game.actor.avatar else None
    if game.role < Role.GM and not (own and faction_of(game, own) == faction):
        raise Forbidden(f"Only a member or a GM can see who is in {faction.label}.")
    sheets = directory.members(game, faction.key)
    return sorted(sheets, key=lambda each: (not is_leader(each), -level_among(faction.ranks, each)))


def own_faction(game: Game, sheet: Sheet) -> FactionRecord:
    faction = faction_of(game, sheet)
    if faction is None:
        raise Refusal(f"{sheet.name} belongs to no faction.")
    return faction


def need_faction(game: Game, sheet: Sheet) -> str:
    return own_faction(game, sheet).key


def acts_for(game: Game) -> list[str]:
    """The factions in whose name the actor may act."""
    if game.role >= Role.GM:
        return [each.key for each in directory.every(game)]
    own = game.playing() if game.actor.avatar else None
    return [faction.key] if own and is_leader(own) and (faction := faction_of(game, own)) else []


def strip(sheet: Sheet) -> None:
    for field in ("faction", "rank"):
        sheet.character.profile.pop(field, None)
    sheet.character.traits.pop(OFFICE, None)


def _require_free(game: Game, sheet: Sheet) -> None:
    require_active(sheet)
    if current := faction_of(game, sheet):
        raise Refusal(f"{sheet.name} belongs to {current.label}, and must leave it first.")


def _enrol(game: Game, sheet: Sheet, faction: FactionRecord) -> Event:
    """A ruleset's ranks are earned. In a GM's faction a newcomer starts at the lowest."""
    _require_free(game, sheet)
    strip(sheet)
    sheet.character.profile["faction"] = faction.in_profile
    if faction.ranks and not faction.from_rules:
        sheet.character.profile["rank"] = faction.ranks[0].label
    text = game.rules.say(wording.JOINS, name=sheet.name, faction=faction.label)
    return game.record("faction", text, about=[sheet], visibility="private")


def _authority(game: Game, sheet: Sheet, faction: FactionRecord) -> Sheet | None:
    """The leader who acts, or None for a GM."""
    require_active(sheet)
    if game.role >= Role.GM:
        game.require(Role.GM)
        game.require_impartial(sheet)
        return None
    if faction.key not in acts_for(game):
        raise Forbidden(
            f"This needs a GM, or {'an officer' if faction.from_rules else 'a leader'} of {faction.label}."
        )
    if game.owns(sheet):
        raise Forbidden(f"{sheet.name} is your own character. Ask another officer or a GM.")
    return game.own_sheet()


def _require_over(game: Game, sheet: Sheet) -> None:
    """For taking something from a member."""
    faction = faction_of(game, sheet)
    if game.role >= Role.GM or faction is None or faction.key not in acts_for(game):
        game.require(Role.GM)
        game.require_neutral(sheet)
    elif is_leader(sheet):
        raise Forbidden(f"{sheet.name} leads {faction.label}, so this needs a GM.")


def _still_entitled(game: Game, offer: Offer, faction: FactionRecord) -> bool:
    if offer.sender_character:
        sender = game.sheet(offer.sender_character)
        return is_leader(sender) and faction_of(game, sender) == faction
    return GRANTABLE.get(game.avatar(offer.sender).role or "", Role.PLAYER) >= Role.GM


def _next_rank(game: Game, sheet: Sheet) -> Rank:
    faction = own_faction(game, sheet)
    level = level_among(faction.ranks, sheet) + 1
    if level == len(faction.ranks):
        raise Refusal(f"There is no higher rank for {sheet.name}.")
    rank, key = faction.ranks[level], faction.reputation
    if key and rank.reputation is not None and (has := sheet.steady(key)) < rank.reputation:
        label = game.rules.label(key)
        raise Refusal(
            f"The rank of {rank.label} needs {label} {rank.reputation}, and {sheet.name} has {has}."
        )
    return rank


def _take_rank(game: Game, sheet: Sheet, rank: Rank, *, paid: bool) -> Event:
    label = own_faction(game, sheet).label
    text = game.rules.say(wording.RANKED, name=sheet.name, rank=rank.label, faction=label)
    kind = "faction"
    if paid and any(rank.price.values()):
        sheet.require_able(Action.ADVANCE)
        sheet.pay(rank.price)
        kind, text = "purchase", f"{text}, for {game.rules.amounts(rank.price)}"
    sheet.character.profile["rank"] = rank.label
    return game.record(kind, text, about=[sheet], facts={"rank": rank.label})
