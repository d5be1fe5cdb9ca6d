"""A use that spends something waits for a click on the player's own HUD. An object's key alone takes nothing."""

import msgspec

from hudserver.errors import Refusal
from hudserver.features.objects.service import documents
from hudserver.features.objects.service.documents import WorldObject
from hudserver.services.codes import new_id
from hudserver.services.game import Game
from hudserver.store.documents import Kind

LIFETIME_SECONDS = 300
# How soon after being paid for a door must hear of it.
_OPENING_SECONDS = 60


class Pending(msgspec.Struct, omit_defaults=True):
    """`prim` is what the HUD nudges once it has answered. `opens_until` is set if the object is then to open."""

    id: str
    object: str
    character: str
    prim: str
    expires: int
    opens_until: int = 0


# By avatar: a player deals with one object at a time.
PENDING = Kind("object_pending", Pending, ttl_seconds=LIFETIME_SECONDS)


def ask(game: Game, thing: WorldObject, prim: str) -> None:
    pending = Pending(new_id(), thing.id, game.own_sheet().id, prim, game.now + LIFETIME_SECONDS)
    game.tx.put(PENDING, game.me.key, pending)
    game.notify(game.me.key, command="object use")


def waiting(game: Game) -> tuple[Pending, WorldObject]:
    pending = game.tx.get(PENDING, game.me.key)
    thing = documents.get(game, pending.object) if pending and game.now < pending.expires else None
    if not pending or not thing or pending.character != game.me.active:
        raise Refusal("No object is waiting for your answer. Touch it again.")
    return pending, thing


def close(game: Game, pending: Pending, *, opens: bool) -> None:
    pending.expires, pending.opens_until = 0, game.now + _OPENING_SECONDS if opens else 0


def take_opening(game: Game, thing: WorldObject, avatar: str) -> bool:
    """Whether the avatar has just paid for this object to open. It is true only once."""
    pending = game.tx.get(PENDING, avatar)
    if not pending or pending.object != thing.id or game.now >= pending.opens_until:
        return False
    game.tx.delete(PENDING, avatar)
    return True
