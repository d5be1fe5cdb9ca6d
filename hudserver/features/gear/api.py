"""The catalogue, and the ruleset as data."""

from collections.abc import Callable
from typing import Any

import msgspec
from marshmallow import INCLUDE, Schema, fields

from hudserver.features.gear.rules.item_text import effects
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.service import catalogue, shop
from hudserver.rules.inventory import item_label
from hudserver.rules.item_spec import ItemSpec
from hudserver.rules.names import fold
from hudserver.rules.ruleset import Ruleset
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.web.api.access import run
from hudserver.web.api.mistakes import mistakes_by_key
from hudserver.web.api.paging import Cursor, PageQuery, page_in_order, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described, word

blueprint = Resource("catalogue", IN_COMMUNITY, "Items and the rules in force.")


def _numbers(description: str, **options: Any) -> fields.Dict:
    return fields.Dict(
        fields.String(), fields.Integer(), required=True, metadata=described(description), **options
    )


class WeaponSchema(Schema):
    damage = fields.String(required=True, metadata=described("Dice or a fixed number."))
    type = fields.String(required=True, allow_none=True)
    skill = fields.String(required=True, allow_none=True)
    accuracy = fields.Integer(required=True)
    piercing = fields.Boolean(required=True)
    capacity = fields.Integer(required=True, metadata=described("0 where rounds are not counted."))
    ammo_price = _numbers("The price of one reload.")
    effect = fields.String(required=True, allow_none=True, metadata=described("What a hit gives."))


class ArmourSchema(Schema):
    type = fields.String(required=True)
    flat = fields.Integer(required=True)
    percent = fields.Integer(required=True)
    durability = fields.Integer(required=True, metadata=described("0 where it never wears."))


class BoostSchema(Schema):
    modifiers = _numbers("What using the item adds.")
    seconds = fields.Integer(required=True)
    lasts = fields.String(
        required=True, metadata=described("Such as “3 rounds”. If set, it replaces seconds.")
    )


class CatalogueItemSchema(Schema):
    key = fields.String(required=True, metadata=described("The `kind` of such an item on a sheet."))
    label = fields.String(required=True)
    text = fields.String(required=True)
    summary = fields.String(required=True, metadata=described("What it does, as the shop says it."))
    category = fields.String(required=True)
    house = fields.Boolean(required=True, metadata=described("Whether it is house content, not the book's."))
    price = _numbers("By balance; null where it is not for sale.", allow_none=True)
    install_price = _numbers("What fitting it takes, besides its price.")
    requires = _numbers("The least values needed to equip it.")
    modifiers = _numbers("What it adds while equipped.")
    weapon = fields.Nested(WeaponSchema, required=True, allow_none=True)
    armour = fields.Nested(ArmourSchema, required=True, allow_none=True)
    implant = fields.Boolean(required=True)
    needs_seller = fields.Boolean(required=True, metadata=described("Only an approved seller can fit it."))
    place = fields.String(required=True, allow_none=True)
    restores = fields.Dict(
        fields.String(), fields.String(), required=True, metadata=described("Dice by pool.")
    )
    boost = fields.Nested(BoostSchema, required=True, allow_none=True)
    effect = fields.String(required=True, allow_none=True, metadata=described("What using it gives."))
    cures = fields.List(fields.String(), required=True, metadata=described("The effects that using it ends."))
    weight = fields.Integer(required=True)
    tags = fields.List(fields.String(), required=True)


# Made from what a ruleset's item may say. The service checks the values, as it does a file's.
ItemFieldsSchema = type(
    "ItemFieldsSchema",
    (Schema,),
    {
        name: fields.Raw(allow_none=True, metadata=described("As in a ruleset file."))
        for name in ItemSpec.__struct_fields__
    },
)


class CatalogueQuery(PageQuery):
    cursor = Cursor("items")
    category = word("Only the items of this category.", load_default="")


class RulesetSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    revision = fields.Integer(required=True)
    data = fields.Dict(
        required=True, metadata=described("The ruleset's tables, with the community's rulings.")
    )


@blueprint.get("/items")
@blueprint.arguments(CatalogueQuery, location="query")
@blueprint.response(200, page_of(CatalogueItemSchema))
def list_items(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List the catalogue, in key order"""
    rules, category = run(community, lambda game: game.rules), fold(query["category"])
    kinds = [kind for kind, spec in rules.spec.items.items() if category in ("", fold(spec.category))]
    found = page_in_order("items", kinds, str, query)
    return found | {"items": [_entry(rules, kind) for kind in found["items"]]}


@blueprint.get("/items/<item>")
@blueprint.response(200, CatalogueItemSchema)
def show_item(community: str, item: str) -> dict[str, Any]:
    """Show an item of the catalogue, by its key or label"""
    return run(community, lambda game: _entry(game.rules, shop.need_kind(game.rules, item)))


@blueprint.post("/items")
@blueprint.arguments(ItemFieldsSchema, unknown=INCLUDE)
@blueprint.response(201, CatalogueItemSchema)
@blueprint.alt_response(409, "CONFLICT")
def add_item(body: dict[str, Any], community: str) -> dict[str, Any]:
    """Add an item to the catalogue

    It needs a `label`, and outlasts later uploads of the rules file.
    """
    return _saved(community, lambda game: catalogue.add(game, body))


@blueprint.patch("/items/<item>")
@blueprint.arguments(ItemFieldsSchema, unknown=INCLUDE)
@blueprint.response(200, CatalogueItemSchema)
@blueprint.alt_response(409, "CONFLICT")
def change_item(body: dict[str, Any], community: str, item: str) -> dict[str, Any]:
    """Change an item of the catalogue

    Fields that are left out stay as they are, at any depth, and null takes one away.
    """
    return _saved(community, lambda game: catalogue.edit(game, item, body))


@blueprint.delete("/items/<item>")
@blueprint.response(204)
@blueprint.alt_response(422, "INVALID")
def remove_item(community: str, item: str) -> None:
    """Take an item out of the catalogue. Those who own one keep it"""
    run(community, lambda game: catalogue.remove(game, item))


@blueprint.post("/items/<item>/reset")
@blueprint.response(204)
def reset_item(community: str, item: str) -> None:
    """Put an item back to what the rules file says"""
    run(community, lambda game: catalogue.reset(game, item))


@blueprint.get("/ruleset")
@blueprint.response(200, RulesetSchema)
def show_ruleset(community: str) -> dict[str, Any]:
    """Show the rules that the community plays by"""
    return run(community, shop.ruleset_data)


def _saved(community: str, save: Callable[[Game], tuple[str, Event]]) -> dict[str, Any]:
    def use_case(game: Game) -> dict[str, Any]:
        kind, _ = save(game)
        return _entry(game.rules, kind)

    with mistakes_by_key():
        return run(community, use_case)


def _entry(rules: Ruleset, kind: str) -> dict[str, Any]:
    spec, gear = rules.spec.items[kind], rules.find(Gear)
    return msgspec.structs.asdict(spec) | {
        "key": kind,
        "label": item_label(rules, kind),
        "summary": effects(rules, spec),
        "needs_seller": spec.augments,
        "install_price": gear.fitting_price(spec) if gear else {},
    }
