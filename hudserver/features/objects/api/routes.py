"""Objects."""

from typing import Any

from marshmallow import Schema, fields

from hudserver.features.objects.service import objects
from hudserver.web.api.access import run
from hudserver.web.api.resource import IN_COMMUNITY, Resource

blueprint = Resource("objects", f"{IN_COMMUNITY}/objects", "Doors, vendors and other things in the world.")


class NewObjectSchema(Schema):
    name = fields.String(required=True)
    kind = fields.String(required=True)


class MadeObjectSchema(NewObjectSchema):
    id = fields.String(required=True)
    key = fields.String(required=True)


@blueprint.post("")
@blueprint.arguments(NewObjectSchema)
@blueprint.response(201, MadeObjectSchema)
def create_object(body: dict[str, Any], community: str) -> object:
    """Set up an object"""
    return run(community, lambda game: objects.create(game, body["name"], body["kind"])[0])


@blueprint.delete("/<object>")
@blueprint.response(204)
def revoke_object(community: str, object: str) -> None:
    """Revoke an object"""
    run(community, lambda game: objects.revoke(game, object))
