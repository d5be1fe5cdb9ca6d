"""Communities and their settings."""

from typing import Any

import msgspec
from marshmallow import INCLUDE, Schema, fields

from hudserver.commands.ruleset_check import checked_file
from hudserver.errors import Refusal
from hudserver.services.documents import Community
from hudserver.services.hosting import communities
from hudserver.services.settings import Settings
from hudserver.web.api.access import caller, run
from hudserver.web.api.mistakes import mistakes_by_key
from hudserver.web.api.paging import Cursor, PageQuery, page_in_order, page_of
from hudserver.web.api.resource import Resource
from hudserver.web.api.schemas import described, word
from hudserver.web.context import current_server

blueprint = Resource("communities", "/communities", "Each has its own rules, secret, roles and data.")


def _documented(about: dict[str, Any]) -> dict[str, Any]:
    """OpenAPI 3.0 has no null type, so a setting that may be unset is shown as its other type."""
    choices: list[dict[str, Any]] = about.get("anyOf", [about])
    shown = next(choice for choice in choices if choice.get("type") != "null")
    return shown | {"type": "string", "enum": [*shown["enum"], None]} if "enum" in shown else shown


# Made from the settings themselves, so that a new one needs no line here. The service checks the values.
SettingsSchema = type(
    "SettingsSchema",
    (Schema,),
    {
        name: fields.Raw(allow_none=True, metadata=_documented(about))
        for name, about in msgspec.json.schema(Settings)["$defs"]["Settings"]["properties"].items()
    },
)


class NewCommunitySchema(Schema):
    id = word("1-40 lower-case letters, digits, hyphens or underscores.", required=True)
    ruleset = word("The id of a shipped ruleset.")
    source = fields.String(metadata=described("In place of `ruleset`: a rules file, as TOML."))
    settings = fields.Nested(SettingsSchema, unknown=INCLUDE, load_default=None)


class CommunitySummarySchema(Schema):
    id = fields.String(required=True)
    ruleset = fields.String(required=True, attribute="revision.ruleset")
    revision = fields.Integer(required=True, attribute="revision.number", metadata=described("Of its rules."))
    created = fields.Integer(required=True, metadata=described("Unix seconds."))
    settings = fields.Nested(SettingsSchema, required=True)


class CommunitySchema(CommunitySummarySchema):
    hud_secret = fields.String(required=True, metadata=described("The key that its HUDs sign with."))


class CommunityQuery(PageQuery):
    cursor = Cursor("communities")


@blueprint.post("")
@blueprint.arguments(NewCommunitySchema)
@blueprint.response(201, CommunitySchema)
@blueprint.alt_response(409, "CONFLICT")
def create_community(body: dict[str, Any]) -> Community:
    """Create a community

    Needs the admin token.
    """
    if ("ruleset" in body) == ("source" in body):
        raise Refusal("Give either “ruleset”, a shipped one, or “source”, a rules file.", field="ruleset")
    create = communities.create if "ruleset" in body else communities.create_from_file
    rules = body["ruleset"] if "ruleset" in body else body["source"]
    with mistakes_by_key():
        if "source" in body:
            checked_file(rules)
        return create(current_server(), body["id"], rules, body["settings"], caller())


@blueprint.get("")
@blueprint.arguments(CommunityQuery, location="query")
@blueprint.response(200, page_of(CommunitySummarySchema))
def list_communities(query: dict[str, Any]) -> dict[str, Any]:
    """List communities in order of id, without their secrets

    A community's full token sees its own community alone.
    """
    return page_in_order(
        "communities", communities.every(current_server(), caller()), lambda each: each.id, query
    )


@blueprint.get("/<community>")
@blueprint.response(200, CommunitySchema)
def show_community(community: str) -> Community:
    """Show a community, with its HUD secret

    A read-only token cannot do this.
    """
    return run(community, communities.show)


@blueprint.get("/<community>/settings")
@blueprint.response(200, SettingsSchema)
def show_settings(community: str) -> Settings:
    """Show a community's settings"""
    return run(community, communities.settings_of)


@blueprint.patch("/<community>/settings")
@blueprint.arguments(SettingsSchema, unknown=INCLUDE)
@blueprint.response(200, SettingsSchema)
def change_settings(body: dict[str, Any], community: str) -> Settings:
    """Change some settings

    Those left out stay as they are, and null puts one back to its default.
    """
    return run(community, lambda game: communities.change_settings(game, body))
