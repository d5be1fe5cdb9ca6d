"""Open scenes and their fights."""

from typing import Any

from marshmallow import Schema, fields

from hudserver.features.scenes.service import scenes
from hudserver.features.scenes.service.scenes import Scene
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described

blueprint = Resource("scenes", f"{IN_COMMUNITY}/scenes", "Open scenes and their fights.")


class SceneMemberSchema(Schema):
    character = fields.String(required=True)
    name = fields.String(required=True)
    side = fields.String(
        required=True,
        allow_none=True,
        metadata=described("Its side in the next fight, if it has agreed to one."),
    )


class FighterSchema(Schema):
    character = fields.String(required=True)
    side = fields.String(required=True)
    out = fields.String(
        required=True, allow_none=True, metadata=described("Why it is out, such as defeated or escaped.")
    )
    actions_left = fields.Integer(required=True, metadata=described("0 unless it is this fighter's turn."))


class FightSchema(Schema):
    kind = fields.String(required=True)
    round = fields.Integer(required=True)
    waiting_since = fields.Integer(required=True, metadata=described("Unix seconds."))
    fighters = fields.List(fields.Nested(FighterSchema), required=True)
    queue = fields.List(
        fields.List(fields.String()),
        required=True,
        metadata=described("The turns left in this round. Characters in one inner list act together."),
    )


class SceneSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    style = fields.String(required=True, metadata=described("Empty where the game has no styles."))
    facility = fields.Boolean(required=True, metadata=described("Whether it has a medical facility."))
    locked = fields.Boolean(required=True, metadata=described("Whether it is by invitation only."))
    last_used = fields.Integer(required=True, metadata=described("Unix seconds."))
    host = fields.String(required=True, metadata=described("A character's id."))
    members = fields.List(fields.Nested(SceneMemberSchema), required=True)
    fight = fields.Nested(FightSchema, required=True, allow_none=True)


class SceneQuery(PageQuery):
    cursor = Cursor("scenes")


@blueprint.get("")
@blueprint.arguments(SceneQuery, location="query")
@blueprint.response(200, page_of(SceneSchema))
def list_scenes(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List the open scenes"""

    def listing(game: Game) -> dict[str, Any]:
        found, after = scenes.list_scenes(game, query["cursor"] or "", query["limit"])
        return page("scenes", [_shown(game, each) for each in found], after)

    return run(community, listing)


@blueprint.get("/<scene>")
@blueprint.response(200, SceneSchema)
def show_scene(community: str, scene: str) -> dict[str, Any]:
    """Show a scene"""
    return run(community, lambda game: _shown(game, scenes.read_scene(game, scene.lower())))


def _shown(game: Game, scene: Scene) -> dict[str, Any]:
    shown = {name: getattr(scene, name) for name in SceneSchema().fields}
    shown["members"] = [
        {"character": sheet.id, "name": sheet.name, "side": scene.members[sheet.id].side}
        for sheet in roster.browse(game, list(scene.members))
    ]
    if fight := scene.fight:
        shown["fight"] = {name: getattr(fight, name) for name in FightSchema().fields}
        shown["fight"]["fighters"] = [
            {
                "character": key,
                "side": each.side,
                "out": each.out or None,
                "actions_left": fight.up.get(key, 0),
            }
            for key, each in fight.fighters.items()
        ]
    return shown
