"""Two characters' standing agreement to attack each other with no scene and no turns."""

import msgspec

from hudserver.errors import Refusal
from hudserver.features.actions.rules.mechanic import LONGEST_CONSENT_SECONDS, Fights
from hudserver.features.scenes.rules.fights import DEFEATED
from hudserver.features.scenes.service.scenes import scene_of
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet, names_of
from hudserver.rules.wording import Phrase
from hudserver.services import hooks, offers
from hudserver.services.codes import new_id
from hudserver.services.documents import Avatar
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.text import duration

CONSENT = event_kind("consent", undo=None)
MOST_PARTNERS = 50

AGREED = Phrase("consent_given", "{name} and {other} agree to fight, without turns, for {time}")
WITHDRAWN = Phrase("consent_withdrawn", "{name} stops fighting {others}")


class Consent(msgspec.Struct, omit_defaults=True):
    """`opened` once either has attacked."""

    id: str
    until: int
    opened: bool = False


# By character, and then by the other character. Each of the two has a copy.
CONSENTS = Kind("consents", dict[str, Consent], ttl_seconds=LONGEST_CONSENT_SECONDS)


def partners(game: Game, sheet: Sheet) -> dict[str, Consent]:
    stored = game.tx.get(CONSENTS, sheet.id) or {}
    return {other: consent for other, consent in stored.items() if consent.until > game.now}


def is_needed(sheet: Sheet, other: Sheet) -> bool:
    """Two NPCs have no player to ask."""
    return sheet.id != other.id and bool(sheet.avatar or other.avatar)


def ask(game: Game, sheet: Sheet, other: Sheet) -> Offer:
    """Asking again while the question is open does not repeat it."""
    game.require_control(sheet)
    seconds = _require_possible(game, sheet, other)
    if consent := partners(game, sheet).get(other.id):
        left = duration(consent.until - game.now)
        raise Refusal(f"{other.name} has already agreed, for another {left}.")
    for offer in offers.sent(game):
        if (offer.kind, offer.sender_character, offer.recipient_character) == (CONSENT, sheet.id, other.id):
            return offer
    text = (
        f"{sheet.name} wants to fight {other.name}, without turns. For {duration(seconds)} either can attack "
        "the other, and damage will be real. “peace” ends that at any time."
    )
    return offers.propose(game, CONSENT, text, sheet, other, {"seconds": seconds})


def agree(game: Game, offer: Offer) -> Event:
    sheet, other = offers.parties(game, offer)
    game.require_control(other)
    seconds = min(offer.terms["seconds"], _require_possible(game, sheet, other))
    # Otherwise a question that crossed with this one could bring consent back after a withdrawal.
    _close_offers(game, other, sheet.id)
    consent_id = new_id()
    for one, partner in ((sheet, other), (other, sheet)):
        known = partners(game, one) | {partner.id: Consent(consent_id, game.now + seconds)}
        game.tx.put(CONSENTS, one.id, known)
    text = game.rules.say(AGREED, name=sheet.name, other=other.name, time=duration(seconds))
    return game.record(CONSENT, text, about=[sheet, other], facts={"until": game.now + seconds})


def withdraw(game: Game, sheet: Sheet, only: Sheet | None = None) -> Event:
    """Ends the agreement with one character, or with everyone. It ends for both sides."""
    game.require_control(sheet)
    own = partners(game, sheet)
    others = [game.sheet(each) for each in own if only is None or each == only.id]
    if not others:
        raise Refusal(f"{sheet.name} has no agreement to fight {only.name if only else 'anyone'}.")
    for other in others:
        del own[other.id]
        theirs = {each: consent for each, consent in partners(game, other).items() if each != sheet.id}
        game.tx.put(CONSENTS, other.id, theirs)
    game.tx.put(CONSENTS, sheet.id, own)
    text = game.rules.say(WITHDRAWN, name=sheet.name, others=names_of(others))
    return game.record(CONSENT, text, about=[sheet, *others])


@hooks.on_block
def _withdraw_from(game: Game, blocked: Avatar) -> list[Event]:
    return [
        withdraw(game, sheet, game.sheet(other))
        for sheet in map(game.sheet, game.me.characters)
        for other in partners(game, sheet)
        if other in blocked.characters
    ]


def note_attack(game: Game, sheet: Sheet, other: Sheet) -> str:
    """Gives the id of their agreement, which stands for the fight."""
    consent = None
    for one, partner in ((sheet, other), (other, sheet)):
        if consent := partners(game, one).get(partner.id):
            consent.opened = True
    return consent.id if consent else ""


def is_in_a_fight(game: Game, sheet: Sheet) -> bool:
    """One who has fallen is still part of it, or an outsider could stand them up again."""
    scene = scene_of(game, sheet)
    fighter = scene.fight.fighters.get(sheet.id) if scene and scene.fight else None
    return fighter is not None and fighter.out in ("", DEFEATED)


def require_outside_fights(game: Game, sheet: Sheet) -> None:
    if is_in_a_fight(game, sheet):
        raise Refusal(f"{sheet.name} is part of a fight with turns, which must end first.")


def _require_possible(game: Game, sheet: Sheet, other: Sheet) -> int:
    """Gives how long an agreement lasts."""
    fights = sheet.rules.need(Fights)
    if not fights.consent_seconds:
        raise Refusal(f"{sheet.name} is not in a fight. {fights.how_to_start}")
    if sheet.id == other.id or (sheet.avatar and sheet.avatar == other.avatar):
        raise Refusal("You cannot fight your own character.")
    for each in (sheet, other):
        each.require_able(Action.FIGHT)
        require_outside_fights(game, each)
        if len(partners(game, each)) >= MOST_PARTNERS:
            raise Refusal(f"{each.name} has agreed to fight {MOST_PARTNERS} others, which is the most.")
    return fights.consent_seconds


def _close_offers(game: Game, sheet: Sheet, other: str) -> None:
    for offer in offers.sent(game):
        if (offer.kind, offer.sender_character, offer.recipient_character) == (CONSENT, sheet.id, other):
            offers.close(game, offer)
