"""Characters that come in on notecards."""

from typing import Any

from marshmallow import Schema, fields, pre_dump

from hudserver.features.creation.rules.findings import Findings
from hudserver.features.notecards import service as imports
from hudserver.features.notecards.rules.reader import MOST_CHARACTERS
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.web.api.access import run
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import AvatarKey, described
from hudserver.web.api.serialisers import SheetSchema

blueprint = Resource("imports", f"{IN_COMMUNITY}/imports", "Characters that come in on notecards.")


def _lines(description: str) -> fields.Field[Any]:
    return fields.List(fields.String(), required=True, metadata=described(description))


class CardSchema(Schema):
    text = fields.String(required=True, metadata=described(f"Up to {MOST_CHARACTERS:,} characters."))


class NewImportSchema(CardSchema):
    avatar = AvatarKey(required=True, metadata=described("Its player's key."))


class AcceptanceSchema(Schema):
    version = fields.String(load_default=None, metadata=described("Refuse unless this is still the card's."))


class ImportSchema(Schema):
    sheet = fields.Nested(SheetSchema, required=True)
    disagreements = _lines("Where the card differs from the rules. Empty once it is approved.")
    unplaced = _lines("Each line that was not wholly read, with its number and the reason.")
    text = fields.String(required=True, metadata=described("The card as it was sent."))
    version = fields.String(required=True, metadata=described("Changes when the card is replaced."))

    @pre_dump
    def _spread(self, card: imports.Import, **_: Any) -> dict[str, Any]:
        return vars(card) | vars(card.findings or Findings([], [])) | {"version": card.version}


@blueprint.post("/preview")
@blueprint.arguments(CardSchema)
@blueprint.response(200, ImportSchema)
def preview_import(body: dict[str, Any], community: str) -> imports.Import:
    """Read a notecard without keeping it"""
    return run(community, lambda game: imports.preview(game, body["text"]))


@blueprint.post("")
@blueprint.arguments(NewImportSchema)
@blueprint.response(201, ImportSchema)
def create_import(body: dict[str, Any], community: str) -> imports.Import:
    """Import a notecard for an avatar, as a character that awaits approval"""
    return run(community, lambda game: imports.submit_for(game, **body))


@blueprint.get("/<character>")
@blueprint.response(200, ImportSchema)
def show_import(community: str, character: str) -> imports.Import:
    """Show an imported character with its card"""
    return run(community, lambda game: imports.review(game, character.lower()))


@blueprint.post("/<character>/accept")
@blueprint.arguments(AcceptanceSchema)
@blueprint.response(200, SheetSchema)
def accept_import(body: dict[str, Any], community: str, character: str) -> Sheet:
    """Accept an imported character as written, with its numbers as opening balances"""

    def accept(game: Game) -> Sheet:
        imports.accept(game, character.lower(), body["version"])
        return game.sheet(character.lower())

    return run(community, accept)
