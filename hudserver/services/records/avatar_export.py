"""All that a community holds on one avatar, as one JSON file."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import msgspec

from hudserver.errors import NotFound
from hudserver.services import history, personal_data
from hudserver.services.actor import Actor, Role
from hudserver.services.avatars import find_avatar
from hudserver.services.documents import CHARACTER, Avatar
from hudserver.services.game import Game
from hudserver.services.server import Server
from hudserver.store.events import Event
from hudserver.store.log import NEWEST, EventFilter
from hudserver.text import NAME_LENGTH, quoted

FORMAT = 1
_EVENTS_AT_ONCE = 500
_CREDENTIALS = ("personal_key", "pairing_digest", "pairing_expires")


def known_avatar(game: Game, who: str) -> Avatar:
    """For an admin, or for the avatar itself, even while it is suspended."""
    if who == game.actor.avatar:
        game.handles_suspension = True
    else:
        game.require(Role.ADMIN)
    avatar = find_avatar(game, who)
    if avatar is None:
        raise NotFound(f"This community holds nothing on {quoted(who[:NAME_LENGTH])}.", field="avatar")
    return avatar


def export(server: Server, community: str, actor: Actor, who: str) -> Iterator[bytes]:
    """Refuses at once, and then reads the events a page at a time."""
    avatar, head = server.run(community, actor, partial(_head, who=who))

    def pieces() -> Iterator[bytes]:
        yield msgspec.json.format(msgspec.json.encode(head)).removesuffix(b"\n}") + b',\n  "events": ['
        separator = b"\n    "
        for wanted, is_new in _lists(avatar):
            before: int | None = NEWEST
            while before is not None:
                page = partial(_page, who=avatar.key, wanted=wanted, before=before)
                events, before = server.run(community, actor, page)
                for event in filter(is_new, events):
                    yield separator + msgspec.json.encode(_shown(event, avatar.characters))
                    separator = b",\n    "
        yield b"\n  ]\n}\n"

    return pieces()


def _head(game: Game, who: str) -> tuple[Avatar, dict[str, Any]]:
    avatar, tx = known_avatar(game, who), game.tx
    record = {
        name: value for name, value in msgspec.structs.asdict(avatar).items() if name not in _CREDENTIALS
    }
    characters = [
        msgspec.structs.asdict(tx.need(CHARACTER, each)) | _documents(game, "character", each)
        for each in avatar.characters
    ]
    head = {"format": FORMAT, "community": game.community.id, "exported": game.now, "avatar": record}
    return avatar, head | {"characters": characters} | _documents(game, "avatar", avatar.key)


def _documents(game: Game, owner: personal_data.Owner, owner_id: str) -> dict[str, Any]:
    own = game.actor.avatar is not None and owner_id in (game.me.key, *game.me.characters)
    handlings = [each for each in personal_data.owned_by(owner) if not (own and each.staff_only)]
    return {each.exported_as: game.tx.get(each.kind, owner_id) for each in handlings if each.exported_as}


def _lists(avatar: Avatar) -> Iterator[tuple[EventFilter, Callable[[Event], bool]]]:
    """Each list of events, with a test for those that no earlier list had."""

    def is_new(earlier: set[str], event: Event) -> bool:
        return event.actor != avatar.key and earlier.isdisjoint(event.characters)

    yield EventFilter(actor=avatar.key), lambda _: True
    for position, character_id in enumerate(avatar.characters):
        yield EventFilter(character=character_id), partial(is_new, set(avatar.characters[:position]))


def _page(game: Game, who: str, wanted: EventFilter, before: int) -> tuple[list[Event], int | None]:
    known_avatar(game, who)
    return history.events(game, wanted, _EVENTS_AT_ONCE, before)


def _shown(event: Event, own: Sequence[str]) -> dict[str, Any]:
    """Leaves out what the event did to other people's sheets."""
    named = msgspec.structs.asdict
    return named(event) | {
        "dice": [{"sides": sides, "face": face} for sides, face in event.dice],
        "test": event.test and named(event.test),
        "changes": [named(each) for each in event.changes if each.character in own],
        "edits": [named(each) for each in event.edits if each.character in own],
    }
