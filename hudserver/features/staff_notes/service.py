"""Notes are on an avatar, whichever character it plays. Their words are never in an event, so they can be deleted."""

import msgspec

from hudserver.errors import Forbidden, NotFound, Refusal
from hudserver.services import personal_data
from hudserver.services.actor import Role
from hudserver.services.codes import new_id
from hudserver.services.documents import Avatar
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.redaction import ERASED, Redactor
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.text import checked

LENGTH = 900
MOST_NOTES = 100
_NOTED = "staff_notes"

STAFF_NOTE = event_kind("staff_note", undo=None)


class Note(msgspec.Struct):
    """`author` is None for the operator, an API token or someone who has been erased."""

    id: str
    time: int
    author: str | None
    author_name: str
    text: str


class Notes(msgspec.Struct):
    """Oldest first."""

    avatar: str
    notes: list[Note] = []


def _scrub(game: Game, avatar: str, redactor: Redactor) -> None:
    """Notes on other players stay, without the erased avatar's names."""
    held = game.tx.get(NOTES, avatar)
    for note in held.notes if held else ():
        if note.author == redactor.traces.avatar:
            note.author, note.author_name = None, ERASED
        note.text = redactor.text(note.text, involved=False)


NOTES = personal_data.owned(
    Kind("staff_notes", Notes, indexes=lambda each: [(_NOTED, each.avatar)]),
    "avatar",
    exported_as="staff_notes",
    scrub=_scrub,
    staff_only=True,
)


def any_kept(game: Game) -> bool:
    return game.tx.count(_NOTED) > 0


def read(game: Game, player: Avatar) -> list[Note]:
    """Oldest first. Nobody can read or change the notes on themselves."""
    game.require(Role.GM)
    if player.key == game.actor.avatar:
        raise Forbidden("Staff notes on you are for the other staff alone.")
    held = game.tx.get(NOTES, player.key)
    return held.notes if held else []


def add(game: Game, player: Avatar, text: str) -> Event:
    earlier = read(game, player)
    if len(earlier) >= MOST_NOTES:
        raise Refusal(f"There can be at most {MOST_NOTES} notes on one player. Delete one first.")
    note = Note(new_id(), game.now, game.actor.avatar, game.actor_name, checked(text, "note", LENGTH))
    game.tx.put(NOTES, player.key, Notes(player.key, [*earlier, note]))
    return _record(game, "adds", player)


def may_delete(game: Game, note: Note) -> bool:
    return game.role >= Role.ADMIN or (note.author is not None and note.author == game.actor.avatar)


def delete(game: Game, player: Avatar, note_id: str) -> Event:
    notes = read(game, player)
    note = next((each for each in notes if each.id == note_id), None)
    if note is None:
        raise NotFound("There is no such note. It may have been deleted already.")
    if not may_delete(game, note):
        raise Forbidden("Only its author or an admin can delete a note.")
    if left := [each for each in notes if each is not note]:
        game.tx.put(NOTES, player.key, Notes(player.key, left))
    else:
        game.tx.delete(NOTES, player.key)
    return _record(game, "deletes", player)


def _record(game: Game, verb: str, player: Avatar) -> Event:
    text = f"{game.actor_name} {verb} a staff note on {player.label}"
    return game.record(STAFF_NOTE, text, visibility="staff", facts={"avatar": player.key})
