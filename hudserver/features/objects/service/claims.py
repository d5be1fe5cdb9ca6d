"""Claiming: how a script that holds no secret comes by a key.

A GM touches it, and it asks for a key, which signs nothing yet. The GM's own HUD then asks what the thing is to be,
and that answer makes the key an object's. Anyone can send the first request, so it decides nothing.
"""

import msgspec

from hudserver.errors import Refusal
from hudserver.features.objects.service import objects
from hudserver.features.objects.service.documents import Prim, WorldObject, metres_between, where
from hudserver.features.objects.service.kinds import ObjectKind, every_kind
from hudserver.services.actor import GRANTABLE, Role
from hudserver.services.codes import new_code, new_secret
from hudserver.services.documents import AVATAR
from hudserver.services.earshot import Place
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.store.events import Event

LIFETIME_SECONDS = 600
BESIDE_METRES = 20
_GAP_SECONDS = 3


class Claim(msgspec.Struct, omit_defaults=True):
    """`object` is set once the GM has answered."""

    key: str
    # Shown by both the thing and the HUD, so that the GM can tell that they mean the same thing.
    code: str
    prim: Prim
    time: int
    object: str = ""
    # The GM has turned one down lately, so their HUD does not bring this one up by itself.
    quiet: bool = False
    declined: bool = False


# By the GM's avatar.
CLAIM = Kind("object_claim", Claim, ttl_seconds=LIFETIME_SECONDS)


def require_claimant(game: Game, avatar: str) -> None:
    record = game.tx.get(AVATAR, avatar)
    if not record or GRANTABLE.get(record.role or "", Role.PLAYER) < Role.GM or record.suspended(game.now):
        raise Refusal("This is not set up yet. A GM can claim it by touching it.")


def begin(game: Game, avatar: str, prim: Prim) -> Claim:
    require_claimant(game, avatar)
    if not prim.key or prim.place is None:
        raise Refusal("Only something that stands in a region can be claimed.")
    earlier = of(game, avatar)
    if earlier and game.now - earlier.time < _GAP_SECONDS:
        raise Refusal("Wait a moment, then touch it again.")
    claim = Claim(new_secret(), new_code(4), prim, game.now, quiet=bool(earlier and earlier.quiet))
    if not claim.quiet:
        game.notify(avatar, command="object claim", least=Role.GM)
    return game.tx.put(CLAIM, avatar, claim)


def of(game: Game, avatar: str) -> Claim | None:
    claim = game.tx.get(CLAIM, avatar)
    return claim if claim and game.now - claim.time < LIFETIME_SECONDS else None


def waiting(game: Game) -> Claim:
    game.require(Role.GM)
    claim = of(game, game.me.key)
    if claim is None or claim.object or claim.declined:
        raise Refusal("Nothing is waiting to be claimed. Put the object script in a prim, and touch that.")
    return claim


def claimable_kinds() -> list[ObjectKind]:
    """Never a gate: whoever sent the unsigned request would hold a key that acts as any player."""
    return [each for each in every_kind().values() if each.defaults]


def require_beside(claim: Claim, standing: Place | None) -> None:
    """`standing` is where the GM's HUD is, if the grid said."""
    there = claim.prim.place
    if standing and metres_between(standing, there) > BESIDE_METRES:
        raise Refusal(f"Stand within {BESIDE_METRES} m of it to claim it. It is at {where(there)}.")


def decline(game: Game) -> None:
    claim = waiting(game)
    claim.declined = claim.quiet = True


def complete(game: Game, thing: WorldObject) -> Event:
    """Makes the waiting prim that object. Whatever was that object before stops working."""
    claim, kind = waiting(game), objects.kind_of(thing)
    game.require(kind.role)
    if kind not in claimable_kinds():
        raise Refusal(f"The script in that prim cannot be a {kind.label.lower()}.")
    claim.object, claim.quiet = thing.id, False
    thing.key, thing.prim, thing.owner = claim.key, claim.prim.key, claim.prim.owner
    thing.place, thing.issued_in = claim.prim.place, game.community.id
    return objects.record(game, thing, "claim", f"places the {objects.title(thing)} at {where(thing.place)}")
