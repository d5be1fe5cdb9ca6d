"""Objects."""

from typing import Any

from marshmallow import Schema, ValidationError, fields

from hudserver.features.objects.rules.settings import SETTINGS
from hudserver.features.objects.service import documents, objects
from hudserver.features.objects.service.documents import WorldObject
from hudserver.services.game import Game
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page_in_order, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described

blueprint = Resource("objects", f"{IN_COMMUNITY}/objects", "Doors, vendors and other things in the world.")


class _SettingText(fields.String):
    """Also takes a whole number, or true or false."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        if not isinstance(value, str | int):
            raise ValidationError("Give text or a whole number.")
        return str(value)


def _settings(*, incoming: bool) -> type[Schema]:
    number = _SettingText if incoming else fields.Integer
    return Schema.from_dict(
        {
            key: (number if each.is_number else _SettingText)(allow_none=True, metadata=described(each.hint))
            for key, each in SETTINGS.items()
        }
    )


class ObjectChangesSchema(_settings(incoming=True)):  # type: ignore[misc]
    name = fields.String()


class NewObjectSchema(ObjectChangesSchema):
    name = fields.String(required=True)
    kind = fields.String(required=True, metadata=described("Such as door, vendor or job_station."))


class ObjectSchema(_settings(incoming=False)):  # type: ignore[misc]
    id = fields.String(required=True)
    name = fields.String(required=True)
    kind = fields.String(required=True)
    region = fields.String(required=True, allow_none=True, metadata=described("Where it last called from."))
    position = fields.List(fields.Float(), required=True, allow_none=True)
    last_used = fields.Integer(required=True, allow_none=True, metadata=described("Unix seconds."))


class MadeObjectSchema(ObjectSchema):
    key = fields.String(required=True, metadata=described("Signs its requests. It is shown only here."))

    holds_secret = True


class ObjectQuery(PageQuery):
    cursor = Cursor("objects")


@blueprint.get("")
@blueprint.arguments(ObjectQuery, location="query")
@blueprint.response(200, page_of(ObjectSchema))
def list_objects(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List the objects"""
    things = map(_shown, run(community, objects.every))
    return page_in_order("objects", things, lambda each: f"{each['name'].casefold()}\t{each['id']}", query)


@blueprint.post("")
@blueprint.arguments(NewObjectSchema)
@blueprint.response(201, MadeObjectSchema)
def create_object(body: dict[str, Any], community: str) -> dict[str, Any]:
    """Set up an object

    Settings that are left out are those that its kind starts with.
    """

    def create(game: Game) -> dict[str, Any]:
        thing, _ = objects.create(game, body["name"], body["kind"], _changes(body))
        return _shown(thing) | {"key": thing.key}

    return run(community, create)


@blueprint.get("/<object_id>")
@blueprint.response(200, ObjectSchema)
def show_object(community: str, object_id: str) -> dict[str, Any]:
    """Show an object"""
    return run(community, lambda game: _shown(objects.need(game, object_id)))


@blueprint.patch("/<object_id>")
@blueprint.arguments(ObjectChangesSchema)
@blueprint.response(200, ObjectSchema)
def change_object(body: dict[str, Any], community: str, object_id: str) -> dict[str, Any]:
    """Change an object

    Only what is given changes, and null clears a setting.
    """

    def change(game: Game) -> dict[str, Any]:
        objects.change(game, object_id, _changes(body), name=body.get("name"))
        return _shown(objects.need(game, object_id))

    return run(community, change)


@blueprint.post("/<object_id>/restock")
@blueprint.response(204)
def restock_object(community: str, object_id: str) -> None:
    """Fill an object's stock up again"""
    run(community, lambda game: objects.restock(game, object_id))


@blueprint.delete("/<object_id>")
@blueprint.response(204)
def revoke_object(community: str, object_id: str) -> None:
    """Revoke an object

    Its key stops working at once.
    """
    run(community, lambda game: objects.revoke(game, object_id))


def _changes(body: dict[str, Any]) -> dict[str, str]:
    return {key: text or "" for key, text in body.items() if key in SETTINGS}


def _shown(thing: WorldObject) -> dict[str, Any]:
    place = thing.place
    return thing.settings | {
        "id": thing.id,
        "name": thing.name,
        "kind": thing.kind,
        "region": place and documents.region_name(place),
        "position": place and place.position,
        "last_used": thing.last_used or None,
    }
