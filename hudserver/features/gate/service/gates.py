"""Making gates, linking at one, and how far a community has moved over."""

from dataclasses import dataclass

from hudserver.features.objects.service import documents, objects
from hudserver.features.objects.service.documents import WorldObject
from hudserver.features.objects.service.kinds import ObjectKind, object_kind
from hudserver.services.access import own_keys
from hudserver.services.actor import Role
from hudserver.services.documents import AVATAR, EVERY_AVATAR, LINKED, Avatar
from hudserver.services.game import DAY_SECONDS, Game

# Its key can act as any player, so it is an admin's to make, like the HUD secret.
GATE = object_kind(ObjectKind("gate", "Gate", "Hands out HUDs, and links each to its wearer.", Role.ADMIN))

RECENT_DAYS = 30
MOST_LOOKED_AT = 5000


@dataclass(frozen=True)
class Standing:
    """`unlinked` are those who have played lately and have no own key, latest first."""

    gates: list[WorldObject]
    linked: int
    unlinked: list[Avatar]


def create(game: Game, name: str) -> WorldObject:
    game.require(GATE.role)
    return objects.create(game, name, GATE.key)[0]


def every(game: Game) -> list[WorldObject]:
    """It checks no permission."""
    return [each for each in documents.stored(game) if each.kind == GATE.key]


def in_use(game: Game) -> bool:
    return bool(game.community.own_key_seed or every(game))


def link(game: Game, gate: WorldObject) -> str:
    """A new own key for the acting avatar, on that gate's word."""
    me, gate.last_used = game.me, game.now
    facts = {"avatar": me.key, "object": gate.id}
    # A gate sends only the avatar's key. Their name comes with their HUD's first request.
    text = f"{me.label if me.name else 'A newcomer'} links a HUD at the {objects.title(gate)}"
    game.record(own_keys.LINK, text, visibility="staff", facts=facts)
    return own_keys.issue(game, me)


def standing(game: Game) -> Standing:
    game.require(Role.ADMIN)
    known = game.tx.browse(AVATAR, game.tx.members(EVERY_AVATAR, limit=MOST_LOOKED_AT))
    since = game.now - RECENT_DAYS * DAY_SECONDS
    unlinked = [each for each in known if each.seen > since and not each.own_key_salt]
    return Standing(every(game), game.tx.count(LINKED), sorted(unlinked, key=lambda each: -each.seen))
