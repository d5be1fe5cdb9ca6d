"""Staff notes."""

from typing import Any

from marshmallow import Schema, fields

from hudserver.errors import NotFound
from hudserver.features.staff_notes import service
from hudserver.services.actor import Role
from hudserver.services.avatars import find_avatar
from hudserver.services.documents import Avatar
from hudserver.services.game import Game
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page_in_order, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described

blueprint = Resource(
    "notes", f"{IN_COMMUNITY}/avatars/<avatar>/notes", "The staff's private notes on a player."
)


class NewStaffNoteSchema(Schema):
    text = fields.String(required=True, metadata=described(f"Up to {service.LENGTH} characters."))


class StaffNoteSchema(NewStaffNoteSchema):
    id = fields.String(required=True)
    time = fields.Integer(required=True, metadata=described("Unix seconds."))
    author = fields.String(
        required=True, allow_none=True, metadata=described("An avatar's key, if one wrote it.")
    )
    author_name = fields.String(required=True)


class NoteQuery(PageQuery):
    cursor = Cursor("notes")


@blueprint.get("")
@blueprint.arguments(NoteQuery, location="query")
@blueprint.response(200, page_of(StaffNoteSchema))
def list_staff_notes(query: dict[str, Any], community: str, avatar: str) -> dict[str, Any]:
    """List the notes on a player, oldest first"""
    notes = run(community, lambda game: service.read(game, _player(game, avatar)))
    return page_in_order("notes", notes, lambda each: f"{each.time:012} {each.id}", query)


@blueprint.post("")
@blueprint.arguments(NewStaffNoteSchema)
@blueprint.response(201, StaffNoteSchema)
def create_staff_note(body: dict[str, str], community: str, avatar: str) -> service.Note:
    """Add a note"""

    def add(game: Game) -> service.Note:
        service.add(game, player := _player(game, avatar), body["text"])
        return service.read(game, player)[-1]

    return run(community, add)


@blueprint.delete("/<note>")
@blueprint.response(204)
def delete_staff_note(community: str, avatar: str, note: str) -> None:
    """Delete a note

    It takes the note's author, or an admin.
    """
    run(community, lambda game: service.delete(game, _player(game, avatar), note.lower()))


def _player(game: Game, typed: str) -> Avatar:
    game.require(Role.GM)
    if player := find_avatar(game, typed):
        return player
    raise NotFound("No such avatar is known here.", field="avatar")
