"""A community's own API tokens."""

from typing import Any

import msgspec
from marshmallow import Schema, fields

from hudserver.services.access import api_tokens
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page_in_order, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described, word

blueprint = Resource("tokens", f"{IN_COMMUNITY}/tokens", "Tokens that work in one community alone.")

_ACCESS = {"enum": list(api_tokens.ACCESS)}


class NewTokenSchema(Schema):
    name = word(f"What it is for, in up to {api_tokens.NAME_LENGTH} characters.", required=True)
    access = fields.String(load_default=api_tokens.READ_ONLY, metadata=_ACCESS)


class TokenSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    access = fields.String(required=True, metadata=_ACCESS)
    created = fields.Integer(required=True, metadata=described("Unix seconds."))
    created_by = fields.String(required=True)
    last_used = fields.Integer(
        required=True, allow_none=True, metadata=described("Unix seconds, up to a minute behind.")
    )


class IssuedTokenSchema(TokenSchema):
    token = fields.String(required=True, metadata=described("What goes after `Bearer`. Shown once."))


class TokenQuery(PageQuery):
    cursor = Cursor("tokens")


@blueprint.get("")
@blueprint.arguments(TokenQuery, location="query")
@blueprint.response(200, page_of(TokenSchema))
def list_tokens(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List the tokens in order of name, without their secrets"""
    return page_in_order("tokens", run(community, api_tokens.every), lambda token: token.name, query)


@blueprint.post("")
@blueprint.arguments(NewTokenSchema)
@blueprint.response(201, IssuedTokenSchema)
@blueprint.alt_response(409, "CONFLICT")
def create_token(body: dict[str, Any], community: str) -> dict[str, Any]:
    """Make a token

    Needs the admin token.
    """
    issued = run(community, lambda game: api_tokens.create(game, body["name"], body["access"]))
    return msgspec.structs.asdict(issued.token) | {"token": issued.secret}


@blueprint.delete("/<token>")
@blueprint.response(204)
def revoke_token(community: str, token: str) -> None:
    """Revoke a token

    It stops working at once.
    """
    run(community, lambda game: api_tokens.revoke(game, token))
