"""NPCs and their templates."""

from typing import Any

import msgspec
from marshmallow import Schema, fields

from hudserver.features.npcs.rules import template_label
from hudserver.features.npcs.service import npcs
from hudserver.services.game import Game
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import Numbers, described

blueprint = Resource("npcs", f"{IN_COMMUNITY}/npcs", "Characters that GMs play.")


class NpcTemplateSchema(Schema):
    key = fields.String(required=True)
    label = fields.String(required=True)
    text = fields.String(required=True)
    house = fields.Boolean(required=True, metadata=described("Whether it is not from the game's book."))
    race = fields.String(required=True, allow_none=True)
    values = Numbers("Totals, as the sheet will show them.")
    items = fields.List(fields.String(), required=True)
    abilities = fields.List(fields.String(), required=True)


class NpcTemplateQuery(PageQuery):
    cursor = Cursor("npc_templates")


class NewNpcsSchema(Schema):
    template = fields.String(required=True)
    count = fields.Integer(strict=True, load_default=1, metadata=described(f"Up to {npcs.MOST_AT_ONCE}."))
    name = fields.String(load_default="", metadata=described("In place of the template's label."))


class NpcSchema(Schema):
    id = fields.String(required=True, metadata=described("A character's id."))
    name = fields.String(required=True)


class SpawnedSchema(Schema):
    receipt = fields.String(required=True)
    npcs = fields.List(fields.Nested(NpcSchema), required=True)


@blueprint.get("/templates")
@blueprint.arguments(NpcTemplateQuery, location="query")
@blueprint.response(200, page_of(NpcTemplateSchema))
def list_npc_templates(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List what NPCs can be made from, in key order"""
    known = run(community, npcs.templates)
    left = sorted(key for key in known if key > (query["cursor"] or ""))
    keys = left[: query["limit"]]
    shown = [
        msgspec.structs.asdict(known[key]) | {"key": key, "label": template_label(key, known[key])}
        for key in keys
    ]
    return page("npc_templates", shown, keys[-1] if len(left) > len(keys) else None)


@blueprint.post("")
@blueprint.arguments(NewNpcsSchema)
@blueprint.response(201, SpawnedSchema)
def spawn_npcs(body: dict[str, Any], community: str) -> dict[str, Any]:
    """Make NPCs from a template

    Nobody plays them until a GM acts as one.
    """

    def spawn(game: Game) -> dict[str, Any]:
        made, event = npcs.spawn(game, body["template"], body["count"], body["name"])
        return {"receipt": event.receipt, "npcs": [{"id": e.id, "name": e.character.name} for e in made]}

    return run(community, spawn)
