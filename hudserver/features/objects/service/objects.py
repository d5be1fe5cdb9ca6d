"""Staff making, changing and revoking objects."""

from collections.abc import Mapping

from hudserver.errors import NotFound, Refusal
from hudserver.features.objects.service import documents
from hudserver.features.objects.service.documents import BY_NAME, MOST, OBJECT, WorldObject
from hudserver.features.objects.service.kinds import ObjectKind, need_kind
from hudserver.rules.names import fold
from hudserver.services.actor import Role
from hudserver.services.codes import new_id, new_secret
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, checked, quoted

SET_UP = event_kind("object_setup", undo=None)


def every(game: Game) -> list[WorldObject]:
    """In name order."""
    game.require(Role.GM)
    return documents.stored(game)


def need(game: Game, object_id: str) -> WorldObject:
    game.require(Role.GM)
    thing = documents.get(game, object_id.strip().lower())
    if thing is None:
        raise NotFound("There is no such object.", field="object")
    return thing


def create(
    game: Game, name: str, kind_name: str, settings: Mapping[str, str] | None = None
) -> tuple[WorldObject, Event]:
    """`settings` are laid over those that the kind starts with."""
    game.require(Role.GM)
    kind = need_kind(kind_name)
    game.require(kind.role)
    if game.tx.count(BY_NAME) >= MOST:
        raise Refusal(f"A community can have at most {MOST} objects. Revoke one first.")
    thing = WorldObject(new_id(), checked_name(name), kind.key, new_secret(), game.now, game.actor.avatar)
    thing.settings = dict(settings or {})
    game.tx.add(OBJECT, thing.id, thing)
    return thing, record(game, thing, "create", f"sets up the {title(thing)}")


def revoke(game: Game, object_id: str) -> Event:
    thing = need(game, object_id)
    game.require(kind_of(thing).role)
    game.tx.delete(OBJECT, thing.id)
    return record(game, thing, "revoke", f"revokes the {title(thing)}")


def kind_of(thing: WorldObject) -> ObjectKind:
    return need_kind(thing.kind)


def title(thing: WorldObject) -> str:
    """For example: door “Vault”."""
    return f"{kind_of(thing).label.lower()} {quoted(thing.name)}"


def checked_name(name: str) -> str:
    name = checked(name, "name", NAME_LENGTH)
    if not fold(name):
        raise Refusal("A name cannot be made of dashes and spaces alone.", field="name")
    return name


def record(game: Game, thing: WorldObject, action: str, deed: str) -> Event:
    facts = {"object": thing.id, "action": action}
    return game.record(SET_UP, f"{game.actor_name} {deed}", visibility="staff", facts=facts)
