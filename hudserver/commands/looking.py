"""Asking a HUD who is in chat range, for the few commands that need to know."""

import re

import msgspec
from msgspec.structs import replace

from hudserver.commands.message import Message
from hudserver.errors import Refusal
from hudserver.services.codes import NULL_KEY, new_id
from hudserver.services.earshot import MOST_NEAR
from hudserver.services.game import Game
from hudserver.store.documents import Kind

_SIGHTING = r" (\d{1,6}) ([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
_PAGE = re.compile(rf"around (?P<token>\w{{1,20}})(?P<seen>(?:{_SIGHTING})*)(?P<more> more)?")


class Looking(msgspec.Struct):
    """The command that waits, and the distance to each avatar that the HUD has reported so far."""

    text: str
    typed: bool
    distances: dict[str, int] = {}


LOOKING = Kind("looking", Looking, ttl_seconds=900)


def put_off(game: Game, message: Message) -> str:
    """Keeps the command until the HUD has looked. Gives the token for its answer."""
    token = new_id()
    game.tx.add(LOOKING, f"{game.me.key}:{token}", Looking(message.text, message.typed))
    return token


def is_answer(message: Message) -> bool:
    return message.text.startswith("around ") and not message.typed


def take_answer(game: Game, message: Message) -> Message | None:
    """Notes a page of avatars. After the last, gives the command that waited, with them nearest first."""
    page = _PAGE.fullmatch(message.text)
    if page is None:
        raise Refusal("The HUD's list of who is near could not be read. Try again.")
    looking = game.tx.get(LOOKING, f"{game.me.key}:{page['token']}")
    if looking is None:
        raise Refusal("That command has been carried out or is too old.")
    seen = looking.distances | {key: int(distance) for distance, key in re.findall(_SIGHTING, page["seen"])}
    nearest = sorted(seen.keys() - {game.me.key, NULL_KEY}, key=lambda key: (seen[key], key))[:MOST_NEAR]
    if page["more"]:
        looking.distances = {key: seen[key] for key in nearest}
        return None
    return replace(message, text=looking.text, typed=looking.typed, near=nearest)


def finish(game: Game, answer: Message) -> None:
    """Uses the waiting command up, so that a second answer cannot run it again."""
    game.tx.delete(LOOKING, f"{game.me.key}:{answer.text.split()[1]}")
