"""New characters that wait for a GM."""

from typing import Any

from marshmallow import Schema, fields

from hudserver.features.creation.service import admission
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.text import NOTE_LENGTH
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described
from hudserver.web.api.serialisers import SheetSchema

blueprint = Resource("approvals", IN_COMMUNITY, "New characters that wait for a GM.")


class WaitingSheetSchema(SheetSchema):
    """Named apart, so that its page does not clash with that of the roster in the specification."""


class ApprovalQuery(PageQuery):
    cursor = Cursor("approvals")


class RejectionSchema(Schema):
    note = fields.String(
        required=True, metadata=described(f"What must change, in up to {NOTE_LENGTH} characters.")
    )


@blueprint.get("/approvals")
@blueprint.arguments(ApprovalQuery, location="query")
@blueprint.response(200, page_of(WaitingSheetSchema))
def list_waiting(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List the characters that await approval, in name order"""
    after = query["cursor"] or ""
    return page("approvals", *run(community, lambda game: admission.waiting(game, after, query["limit"])))


@blueprint.post("/characters/<character>/approve")
@blueprint.response(200, SheetSchema)
def approve_character(community: str, character: str) -> Sheet:
    """Let a waiting character into play"""

    def approve(game: Game) -> Sheet:
        sheet = roster.read_sheet(game, character.lower())
        admission.approve(game, sheet)
        return sheet

    return run(community, approve)


@blueprint.post("/characters/<character>/reject")
@blueprint.arguments(RejectionSchema)
@blueprint.response(200, SheetSchema)
def reject_character(body: dict[str, Any], community: str, character: str) -> Sheet:
    """Send a waiting character back to its player, with a note"""

    def reject(game: Game) -> Sheet:
        sheet = roster.read_sheet(game, character.lower())
        admission.reject(game, sheet, body["note"])
        return sheet

    return run(community, reject)
