"""Undoing, adjusting and renaming."""

from typing import Any

from marshmallow import Schema, fields

from hudserver.errors import Refusal
from hudserver.services.game import Game
from hudserver.services.refereeing import adjustments, undo
from hudserver.services.sheets import roster
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, NOTE_LENGTH
from hudserver.web.api.access import run
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described, word
from hudserver.web.api.serialisers import EventSchema

blueprint = Resource("corrections", IN_COMMUNITY, "Putting things right, each time as a new event.")

_REASON = described(f"Up to {NOTE_LENGTH} characters.")


class UndoSchema(Schema):
    reason = fields.String(load_default="", metadata=_REASON)


class AdjustmentSchema(Schema):
    value = word("The name of a number on the sheet, such as prestige.", required=True)
    amount = fields.Integer(strict=True, metadata=described("What to add. Below zero, it takes away."))
    to = fields.Integer(strict=True, metadata=described("In place of `amount`: the number to reach."))
    reason = fields.String(required=True, metadata=_REASON)


class RenamingSchema(Schema):
    name = fields.String(required=True, metadata=described(f"Up to {NAME_LENGTH} characters."))
    reason = fields.String(required=True, metadata=_REASON)


@blueprint.post("/events/<receipt>/undo")
@blueprint.arguments(UndoSchema, required=False)
@blueprint.response(201, EventSchema)
def undo_event(body: dict[str, Any], community: str, receipt: str) -> Event:
    """Undo an event

    It is reversed once, and whole or not at all. The new event's `facts.undoes` is the receipt.
    """
    return run(community, lambda game: undo.undo(game, receipt, body["reason"]))


@blueprint.post("/characters/<character>/adjustments")
@blueprint.arguments(AdjustmentSchema)
@blueprint.response(201, EventSchema)
def adjust_character(body: dict[str, Any], community: str, character: str) -> Event:
    """Adjust a number on a sheet"""
    if ("amount" in body) == ("to" in body):
        raise Refusal("Give either “amount” or “to”.", field="amount")

    def adjust(game: Game) -> Event:
        sheet = roster.read_sheet(game, character.lower())
        if "to" in body:
            return adjustments.set_to(game, sheet, body["value"], body["to"], body["reason"])
        return adjustments.adjust(game, sheet, body["value"], body["amount"], body["reason"])

    return run(community, adjust)


@blueprint.put("/characters/<character>/name")
@blueprint.arguments(RenamingSchema)
@blueprint.response(200, EventSchema)
def rename_character(body: dict[str, Any], community: str, character: str) -> Event:
    """Rename a character"""

    def rename(game: Game) -> Event:
        sheet = roster.read_sheet(game, character.lower())
        return adjustments.rename(game, sheet, body["name"], body["reason"])

    return run(community, rename)
