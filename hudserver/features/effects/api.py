"""Giving and ending effects."""

from typing import Any

from marshmallow import Schema, fields

from hudserver.errors import Refusal
from hudserver.features.effects import service
from hudserver.features.effects.rules.effect import named_effect
from hudserver.rules.lengths import EXAMPLES, Length
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.store.events import Event
from hudserver.text import checked
from hudserver.web.api.access import run
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import Numbers, described, word
from hudserver.web.api.serialisers import EventSchema

blueprint = Resource(
    "effects", f"{IN_COMMUNITY}/characters/<character>/effects", "Effects, given and ended as by a GM."
)


class NewEffectSchema(Schema):
    name = word("One of the ruleset's effects, or a name for one that is made up.", required=True)
    modifiers = Numbers("What it adds to values, laid over the ruleset's.")
    lasts = fields.String(
        load_default=None,
        metadata=described(f"Such as {EXAMPLES}. By default, the ruleset's length, or until it is ended."),
    )


@blueprint.post("")
@blueprint.arguments(NewEffectSchema)
@blueprint.response(201, EventSchema)
def give_effect(body: dict[str, Any], community: str, character: str) -> Event:
    """Give a character an effect"""
    length = None if body["lasts"] is None else Length.parse(body["lasts"], "lasts")

    def give(game: Game) -> Event:
        sheet = roster.read_sheet(game, character.lower())
        rules, given = sheet.rules, body["modifiers"]
        modifiers = {rules.need_value(name, field="modifiers"): amount for name, amount in given.items()}
        if len(modifiers) < len(given):
            raise Refusal("A value is named twice.", field="modifiers")
        name = named_effect(body["name"], rules) or checked(body["name"], "name", service.NAME_CHARACTERS)
        return service.give(game, sheet, name, modifiers, length)

    return run(community, give)


@blueprint.delete("/<path:effect>")
@blueprint.response(200, EventSchema)
@blueprint.alt_response(422, "INVALID")
def end_effect(community: str, character: str, effect: str) -> Event:
    """End an effect or a boost, by its `key` in the sheet's `effects`"""
    return run(community, lambda game: service.end(game, roster.read_sheet(game, character.lower()), effect))
