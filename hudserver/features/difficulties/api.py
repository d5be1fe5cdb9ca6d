"""Fixed difficulties."""

from typing import Any

from marshmallow import Schema, fields

from hudserver.features.difficulties import service as difficulties
from hudserver.rules.terms import FixedDifficulty
from hudserver.services.game import Game
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page_in_order, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described, word

blueprint = Resource(
    "difficulties", f"{IN_COMMUNITY}/difficulties", "Named difficulties, which players give in a roll."
)


class DifficultyTermsSchema(Schema):
    difficulty = word("A word of the ruleset's, such as difficult.", load_default=None)
    modifier = fields.Integer(strict=True, load_default=0, metadata=described("Added to the test."))
    target = fields.Integer(
        strict=True, load_default=None, metadata=described("The total to reach, in a roll-over game.")
    )
    skill = word("Only this skill and its specialisations can be rolled at it.", load_default=None)


class DifficultySchema(DifficultyTermsSchema):
    name = fields.String(required=True)


class DifficultyQuery(PageQuery):
    cursor = Cursor("difficulties")


@blueprint.get("")
@blueprint.arguments(DifficultyQuery, location="query")
@blueprint.response(200, page_of(DifficultySchema))
def list_difficulties(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List the fixed difficulties"""
    return page_in_order("difficulties", run(community, difficulties.every), lambda each: each.key, query)


@blueprint.get("/<path:name>")
@blueprint.response(200, DifficultySchema)
def show_difficulty(community: str, name: str) -> FixedDifficulty:
    """Show a fixed difficulty"""
    return run(community, lambda game: difficulties.find(game, name))


@blueprint.put("/<path:name>")
@blueprint.arguments(DifficultyTermsSchema)
@blueprint.response(200, DifficultySchema)
def set_difficulty(body: dict[str, Any], community: str, name: str) -> FixedDifficulty:
    """Fix a difficulty

    It replaces any of the same name. Case, spacing and a leading “the” make no difference to a name.
    """

    def define(game: Game) -> FixedDifficulty:
        event = difficulties.define(game, FixedDifficulty(name, **body))
        return difficulties.find(game, event.facts["name"])

    return run(community, define)


@blueprint.delete("/<path:name>")
@blueprint.response(204)
def remove_difficulty(community: str, name: str) -> None:
    """Remove a fixed difficulty"""
    run(community, lambda game: difficulties.remove(game, name))
