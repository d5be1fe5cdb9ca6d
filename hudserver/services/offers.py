"""Offers: anything that needs a second player's consent. Nothing is rolled or moved until one is accepted."""

from collections.abc import Iterable
from typing import Any

import msgspec

from hudserver.errors import NotFound, Refusal
from hudserver.rules.sheet import Sheet
from hudserver.services import asking, hooks
from hudserver.services.actor import Role
from hudserver.services.codes import new_id
from hudserver.services.documents import CHARACTER
from hudserver.services.game import Game
from hudserver.services.permissions import require_apart
from hudserver.store.documents import Kind
from hudserver.text import as_a_name

# Starts every id, so that an id is never mistaken for a word that a player typed.
ID_MARK = "~"
LIFETIME_SECONDS = 600
# Of each kind, so that an invitation to a full crowd leaves room to call on all of it.
MOST_SENT = 120
MOST_TO_ONE_PLAYER = 5


class Offer(msgspec.Struct, omit_defaults=True):
    """`sender` and `recipient` are avatars. The characters are None where an offer needs no sheet."""

    id: str
    kind: str
    text: str
    sender: str
    recipient: str
    expires: int
    sender_character: str | None = None
    recipient_character: str | None = None
    terms: dict[str, Any] = {}
    by_staff: bool = False


OFFER = Kind("offer", Offer, ttl_seconds=LIFETIME_SECONDS)
# By avatar: the ids of the offers that it has sent or been sent.
OFFER_IDS = Kind("offer_ids", list[str], ttl_seconds=LIFETIME_SECONDS)


def propose(
    game: Game,
    kind: str,
    text: str,
    sender: Sheet | None,
    to: Sheet | str,
    terms: dict[str, Any] | None = None,
) -> Offer:
    """Asks a character's player, or an avatar by key. `text` must say everything that accepting agrees to."""
    recipient = to if isinstance(to, str) else game.player_of(to)
    if recipient is None:
        raise Refusal("Nobody is playing that character. A GM must act as it first.")
    if sender and not isinstance(to, str):
        require_apart(game, [sender, to])
    offer = Offer(
        ID_MARK + new_id(), kind, text, game.me.key, recipient, game.now + LIFETIME_SECONDS, terms=terms or {}
    )
    offer.sender_character = sender.id if sender else None
    offer.recipient_character = None if isinstance(to, str) else to.id
    offer.by_staff = game.used_staff_powers
    waiting = sent(game)
    if (
        sum(each.kind == kind for each in waiting) >= MOST_SENT
        or sum(each.recipient == recipient for each in waiting) >= MOST_TO_ONE_PLAYER
    ):
        raise Refusal("Too many of your offers are waiting for an answer. Withdraw one first.")
    if reason := asking.why_not(game, kind, to):
        raise Refusal(reason)
    asking.note_offer(game, recipient, text)
    for avatar in {offer.sender, recipient}:
        game.tx.put(OFFER_IDS, avatar, [*(each.id for each in _open(game, avatar)), offer.id])
    for_npc = not isinstance(to, str) and to.avatar is None
    game.notify(recipient, command=f"offered {offer.id}", least=Role.GM if for_npc else Role.PLAYER)
    return game.tx.add(OFFER, offer.id, offer)


def askable(game: Game, kind: str, sheets: Iterable[Sheet]) -> list[Sheet]:
    """For asking a crowd, where one who cannot be asked must not stop the rest from being asked."""
    return [each for each in sheets if not asking.why_not(game, kind, each)]


def received(game: Game) -> list[Offer]:
    """All that the avatar can answer or, while it acts as an NPC, that NPC's alone."""
    mine = [offer for offer in _open(game, game.me.key) if offer.recipient == game.me.key]
    return [offer for offer in mine if game.npc in (None, offer.recipient_character)]


def sent(game: Game) -> list[Offer]:
    return [offer for offer in _open(game, game.me.key) if offer.sender == game.me.key]


@hooks.on_npc_taken_over
def hand_over(game: Game, npc: Sheet, earlier_player: str) -> None:
    """The offers that wait for an NPC's answer follow it to the GM who takes it over."""
    for offer in _open(game, earlier_player):
        if offer.recipient_character == npc.id:
            offer.recipient = game.me.key
            ids = [*(each.id for each in _open(game, game.me.key)), offer.id]
            game.tx.put(OFFER_IDS, game.me.key, list(dict.fromkeys(ids)))


def require_acceptable(game: Game, offer: Offer) -> None:
    """Since the offer was made, its sender may have been suspended, or an NPC have changed hands."""
    if game.avatar(offer.sender).suspended(game.now):
        raise Refusal("The player who made that offer cannot play at present.")
    if offer.sender_character and offer.recipient_character:
        require_apart(game, parties(game, offer))


def close(game: Game, offer: Offer) -> None:
    """Uses the offer up. Only its two parties can."""
    if game.me.key not in (offer.sender, offer.recipient) or game.tx.get(OFFER, offer.id) is None:
        raise NotFound("That offer is no longer open.")
    game.tx.delete(OFFER, offer.id)


def accept(game: Game, offer: Offer) -> None:
    """Uses the offer up. What accepting does is for the feature that made it."""
    close(game, offer)
    require_acceptable(game, offer)
    asking.forgive(game, offer.sender)


def close_between(game: Game, avatar: str) -> list[Offer]:
    """Closes what the actor and another player have offered each other, and tells neither."""
    between = [
        each
        for each in _open(game, game.me.key)
        if avatar in (each.sender, each.recipient) and not each.by_staff
    ]
    for offer in between:
        close(game, offer)
    return between


def decline(game: Game, offer: Offer) -> None:
    close(game, offer)
    if not offer.by_staff:
        asking.note_decline(game, offer.sender, offer.kind)
    game.notify(offer.sender, f"{_name(game, offer, offer.recipient_character)} declines: {offer.text}")


def withdraw(game: Game, offer: Offer) -> None:
    close(game, offer)
    game.notify(offer.recipient, f"{_name(game, offer, offer.sender_character)} withdraws: {offer.text}")


def parties(game: Game, offer: Offer) -> tuple[Sheet, Sheet]:
    """The sender's and the recipient's characters, as the offer named them."""
    return game.sheet(offer.sender_character or ""), game.sheet(offer.recipient_character or "")


def _name(game: Game, offer: Offer, character_id: str | None) -> str:
    """The actor as the offer names them: by their character, or else as an avatar."""
    character_id = character_id or game.playing_id
    character = game.tx.get(CHARACTER, character_id) if character_id else None
    return as_a_name(character.name) if character and character.name in offer.text else game.actor_name


def _open(game: Game, avatar: str) -> list[Offer]:
    offers = (game.tx.get(OFFER, each) for each in game.tx.get(OFFER_IDS, avatar) or ())
    return [offer for offer in offers if offer and offer.expires > game.now]
