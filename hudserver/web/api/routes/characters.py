"""Character sheets."""

from typing import Any

from flask import Response
from marshmallow import Schema, fields, validate

from hudserver.rules.sheet import Sheet
from hudserver.services.records import exports
from hudserver.services.sheets import characters, roster
from hudserver.text import NAME_LENGTH, NOTE_LENGTH
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import AvatarKey, Numbers, described, word
from hudserver.web.api.serialisers import SheetSchema
from hudserver.web.downloads import download

blueprint = Resource("characters", IN_COMMUNITY, "Sheets and the roster.")


class NewCharacterSchema(Schema):
    avatar = AvatarKey(
        required=True, allow_none=True, metadata=described("Its player's key; null for one that GMs play.")
    )
    name = fields.String(required=True, metadata=described(f"Up to {NAME_LENGTH} characters."))
    values = Numbers("Stored numbers: attributes, specialisations, balances.")
    race = word("Adds this race's bonuses.", load_default=None)
    raises = Numbers("Amounts to add on top, which is how a derived number is raised.")


class CharacterQuery(PageQuery):
    cursor = Cursor("characters")
    avatar = AvatarKey(
        load_default=None, metadata=described("Only the characters of the avatar with this key.")
    )
    q = fields.String(
        load_default="",
        validate=validate.Length(max=NOTE_LENGTH),
        metadata=described("Part of a character's name, or a whole username."),
    )


@blueprint.post("/characters")
@blueprint.arguments(NewCharacterSchema)
@blueprint.response(201, SheetSchema)
def create_character(body: dict[str, Any], community: str) -> Sheet:
    """Create a character as staff

    There is no creation budget or approval. Unstated values take their defaults, pools start full, and the
    character becomes the one that its avatar plays.
    """
    return run(community, lambda game: characters.create_by_staff(game, **body))


@blueprint.get("/characters")
@blueprint.arguments(CharacterQuery, location="query")
@blueprint.response(200, page_of(SheetSchema))
def list_characters(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List or search sheets, in name order"""
    wanted = {"avatar": query["avatar"], "text": query["q"], "after": query["cursor"] or ""}
    return page(
        "characters", *run(community, lambda game: roster.search(game, limit=query["limit"], **wanted))
    )


@blueprint.get("/characters/<character>")
@blueprint.response(200, SheetSchema)
def show_character(community: str, character: str) -> Sheet:
    """Show a sheet"""
    return run(community, lambda game: roster.read_sheet(game, character.lower()))


class RosterQuery(Schema):
    faction = fields.String(
        load_default="",
        validate=validate.Length(max=NOTE_LENGTH),
        metadata=described(
            "Only this faction's members, by its key or name. `none` gives those without one."
        ),
    )


@blueprint.get("/characters.csv")
@blueprint.arguments(RosterQuery, location="query", as_kwargs=True)
@blueprint.response(200, {"type": "string"}, content_type="text/csv")
def export_characters(community: str, faction: str = "") -> Response:
    """Download the roster for a spreadsheet"""
    return download(
        f"{community}-characters.csv",
        run(community, lambda game: exports.roster_csv(game, {"faction": faction})),
    )
