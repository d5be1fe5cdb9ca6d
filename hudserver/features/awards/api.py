"""Awards."""

from typing import Any

from marshmallow import Schema, fields, validate

from hudserver.features.awards.service import awards
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.store.events import Event
from hudserver.text import NOTE_LENGTH
from hudserver.web.api.access import run
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described, word
from hudserver.web.api.serialisers import EventSchema

MOST_RECIPIENTS = 100

blueprint = Resource("awards", f"{IN_COMMUNITY}/awards", "Prestige or experience, given as by a GM.")


class NewAwardSchema(Schema):
    characters = fields.List(
        word("A character's id."), required=True, validate=validate.Length(1, MOST_RECIPIENTS)
    )
    amount = fields.Integer(required=True, strict=True, metadata=described("What each of them gets."))
    reason = fields.String(required=True, metadata=described(f"Up to {NOTE_LENGTH} characters."))
    to_pool = fields.Boolean(
        load_default=False, metadata=described("Fills their pools, whatever the players prefer.")
    )


@blueprint.post("")
@blueprint.arguments(NewAwardSchema)
@blueprint.response(201, EventSchema)
def create_award(body: dict[str, Any], community: str) -> Event:
    """Award one or more characters

    This is one event: all of them receive it, or none does.
    """

    def award(game: Game) -> Event:
        sheets = [roster.read_sheet(game, each.lower()) for each in body["characters"]]
        return awards.award(game, sheets, body["amount"], body["reason"], to_pool=body["to_pool"])

    return run(community, award)
