"""Suspensions."""

from typing import Any

from marshmallow import Schema, fields

from hudserver.services.documents import Avatar
from hudserver.services.game import Game
from hudserver.services.refereeing import suspensions
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described

blueprint = Resource("suspensions", f"{IN_COMMUNITY}/suspensions", "Avatars that are kept out of play.")


class NewSuspensionSchema(Schema):
    reason = fields.String(required=True, metadata=described("The player is shown this."))
    seconds = fields.Integer(strict=True, load_default=0, metadata=described("0 lasts until it is lifted."))


class SuspensionSchema(Schema):
    avatar = fields.String(required=True)
    name = fields.String(required=True)
    reason = fields.String(required=True)
    by = fields.String(required=True)
    since = fields.Integer(required=True, metadata=described("Unix seconds."))
    until = fields.Integer(required=True, allow_none=True, metadata=described("Null where it has no end."))


class SuspensionQuery(PageQuery):
    cursor = Cursor("suspensions")


@blueprint.get("")
@blueprint.arguments(SuspensionQuery, location="query")
@blueprint.response(200, page_of(SuspensionSchema))
def list_suspensions(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List the avatars that are suspended now"""
    left = [each for each in run(community, suspensions.listed) if each.key > (query["cursor"] or "")]
    shown = left[: query["limit"]]
    return page("suspensions", list(map(_shown, shown)), shown[-1].key if len(left) > len(shown) else None)


@blueprint.put("/<avatar>")
@blueprint.arguments(NewSuspensionSchema)
@blueprint.response(200, SuspensionSchema)
def suspend(body: dict[str, Any], community: str, avatar: str) -> dict[str, Any]:
    """Suspend an avatar, or change its suspension"""

    def impose(game: Game) -> dict[str, Any]:
        return _shown(game.avatar(suspensions.suspend(game, avatar, **body).facts["avatar"]))

    return run(community, impose)


@blueprint.delete("/<avatar>")
@blueprint.response(204)
def reinstate(community: str, avatar: str) -> None:
    """Lift a suspension"""
    run(community, lambda game: suspensions.lift(game, avatar))


def _shown(avatar: Avatar) -> dict[str, Any]:
    found = avatar.suspension
    assert found is not None
    terms = {"reason": found.reason, "by": found.by, "since": found.since, "until": found.until or None}
    return {"avatar": avatar.key, "name": avatar.label, **terms}
