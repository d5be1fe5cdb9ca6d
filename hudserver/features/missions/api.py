"""Missions."""

from typing import Any

from marshmallow import Schema, fields, validate

from hudserver.features.missions import service as missions
from hudserver.features.missions.service import Mission
from hudserver.text import NAME_LENGTH, NOTE_LENGTH
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import Numbers, described

blueprint = Resource("missions", f"{IN_COMMUNITY}/missions", "Set rewards that each player can claim once.")


class NewMissionSchema(Schema):
    title = fields.String(required=True, metadata=described(f"Up to {NAME_LENGTH} characters."))
    briefing = fields.String(load_default="", metadata=described(f"Up to {NOTE_LENGTH} characters."))
    values = Numbers("The balances that it pays.")
    items = Numbers("The items that it pays, by catalogue key.")
    once_per = fields.String(
        load_default="avatar",
        validate=validate.OneOf(["avatar", "character"]),
        metadata=described("Whether each avatar can claim it once, or each of its characters."),
    )


class MissionSchema(NewMissionSchema):
    id = fields.String(required=True)
    open = fields.Boolean(required=True)
    created = fields.Integer(required=True, metadata=described("Unix seconds."))
    author = fields.String(required=True, allow_none=True, metadata=described("Its GM's key, if it has one."))


class MissionQuery(PageQuery):
    cursor = Cursor("missions")
    status = fields.String(load_default="open", validate=validate.OneOf(["open", "closed"]))


@blueprint.get("")
@blueprint.arguments(MissionQuery, location="query")
@blueprint.response(200, page_of(MissionSchema))
def list_missions(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List open or closed missions, in title order"""
    wanted = {"closed": query["status"] == "closed", "after": query["cursor"] or "", "limit": query["limit"]}
    return page("missions", *run(community, lambda game: missions.page(game, **wanted)))


@blueprint.post("")
@blueprint.arguments(NewMissionSchema)
@blueprint.response(201, MissionSchema)
def create_mission(body: dict[str, Any], community: str) -> Mission:
    """Open a mission"""
    return run(community, lambda game: missions.create(game, **body)[0])


@blueprint.delete("/<mission>")
@blueprint.response(200, MissionSchema)
def close_mission(community: str, mission: str) -> Mission:
    """Close a mission

    It can no longer be claimed, and stays in the list of closed missions.
    """
    return run(community, lambda game: missions.close(game, mission.lower()))[0]
