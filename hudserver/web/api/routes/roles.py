"""Staff roles."""

from typing import Any

from marshmallow import Schema, fields

from hudserver.services.access import roles
from hudserver.services.access.roles import Grant
from hudserver.services.actor import GRANTABLE
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page_in_order, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described

blueprint = Resource("roles", f"{IN_COMMUNITY}/roles", "Who is staff, and the codes that pair their HUDs.")


class RoleChoiceSchema(Schema):
    role = fields.String(required=True, metadata={"enum": list(GRANTABLE)})


class GrantSchema(Schema):
    avatar = fields.String(required=True, attribute="avatar.key")
    role = fields.String(required=True, attribute="avatar.role")
    pairing_code = fields.String(
        required=True, metadata=described("Shown once; only this avatar can use it.")
    )
    expires = fields.Integer(required=True, metadata=described("When the code lapses, in Unix seconds."))


class RoleSchema(Schema):
    avatar = fields.String(required=True, attribute="key")
    name = fields.String(required=True, metadata=described("Empty until the avatar has worn the HUD."))
    role = fields.String(required=True)
    paired = fields.Function(
        lambda avatar: bool(avatar.personal_key), required=True, metadata={"type": "boolean"}
    )


class RoleQuery(PageQuery):
    cursor = Cursor("roles")


@blueprint.get("")
@blueprint.arguments(RoleQuery, location="query")
@blueprint.response(200, page_of(RoleSchema))
def list_roles(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List the avatars that have a role"""
    return page_in_order("roles", run(community, roles.staff), lambda avatar: avatar.key, query)


@blueprint.put("/<avatar>")
@blueprint.arguments(RoleChoiceSchema)
@blueprint.response(200, GrantSchema)
def grant_role(body: dict[str, Any], community: str, avatar: str) -> Grant:
    """Grant a role

    The avatar's older pairing code and personal key stop working.
    """
    return run(community, lambda game: roles.grant(game, avatar, body["role"]))


@blueprint.delete("/<avatar>")
@blueprint.response(204)
def revoke_role(community: str, avatar: str) -> None:
    """Take a role away

    The avatar's personal key stops working at once.
    """
    run(community, lambda game: roles.revoke(game, avatar))
