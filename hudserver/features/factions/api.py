"""Factions and their members."""

from typing import Any

from marshmallow import Schema, fields

from hudserver.features.factions.service import belonging, directory, founding
from hudserver.features.factions.service.directory import FactionRecord
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.documents import roster_member
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page_in_order, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described

blueprint = Resource(
    "factions", f"{IN_COMMUNITY}/factions", "The ruleset's factions, and those that GMs found."
)

_NAME = described(f"Up to {directory.NAME_LENGTH} characters.")


class FactionChangeSchema(Schema):
    name = fields.String(metadata=_NAME)
    ranks = fields.List(fields.String(), metadata=described("Their names, from the lowest up."))
    open = fields.Boolean(metadata=described("Whether anyone may join without an invitation."))


class NewFactionSchema(FactionChangeSchema):
    name = fields.String(required=True, metadata=_NAME)


class FactionSchema(NewFactionSchema):
    key = fields.String(required=True, metadata=described("Stays the same when it is renamed."))
    from_rules = fields.Boolean(required=True, metadata=described("If so, only house rules can change it."))


class PlaceSchema(Schema):
    rank = fields.String(metadata=described("The name of one of the faction's ranks."))
    leader = fields.Boolean(metadata=described("Whether they can invite, promote, demote and expel."))


class FactionMemberSchema(PlaceSchema):
    character = fields.String(required=True, metadata=described("The character's id."))
    name = fields.String(required=True)


class FactionQuery(PageQuery):
    cursor = Cursor("factions")


class MemberQuery(PageQuery):
    cursor = Cursor("faction_members")


@blueprint.get("")
@blueprint.arguments(FactionQuery, location="query")
@blueprint.response(200, page_of(FactionSchema))
def list_factions(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List the factions"""
    return page_in_order("factions", map(_shown, run(community, directory.every)), lambda e: e["key"], query)


@blueprint.post("")
@blueprint.arguments(NewFactionSchema)
@blueprint.response(201, FactionSchema)
def create_faction(body: dict[str, Any], community: str) -> dict[str, Any]:
    """Found a faction"""

    def found(game: Game) -> dict[str, Any]:
        return _shown(directory.need(game, founding.create(game, **body).facts["faction"]))

    return run(community, found)


@blueprint.get("/<faction>")
@blueprint.response(200, FactionSchema)
def show_faction(community: str, faction: str) -> dict[str, Any]:
    """Show a faction, by its key or name"""
    return _shown(run(community, lambda game: directory.need(game, faction)))


@blueprint.patch("/<faction>")
@blueprint.arguments(FactionChangeSchema)
@blueprint.response(200, FactionSchema)
def change_faction(body: dict[str, Any], community: str, faction: str) -> dict[str, Any]:
    """Change a faction

    Members keep a rank that is still listed, or that is renamed in its place. They lose one that is taken out.
    """

    def change(game: Game) -> FactionRecord:
        founding.change(game, found := directory.need(game, faction), **body)
        return found

    return _shown(run(community, change))


@blueprint.delete("/<faction>")
@blueprint.response(204)
def disband_faction(community: str, faction: str) -> None:
    """Disband a faction"""
    run(community, lambda game: founding.disband(game, directory.need(game, faction)))


@blueprint.get("/<faction>/members")
@blueprint.arguments(MemberQuery, location="query")
@blueprint.response(200, page_of(FactionMemberSchema))
def list_faction_members(query: dict[str, Any], community: str, faction: str) -> dict[str, Any]:
    """List a faction's members, in name order"""

    def listing(game: Game) -> list[dict[str, Any]]:
        game.require(Role.GM)
        found = directory.need(game, faction)
        return [_member(found, each) for each in directory.members(game, found.key)]

    return page_in_order("faction_members", run(community, listing), lambda each: each["order"], query)


@blueprint.put("/<faction>/members/<character>")
@blueprint.arguments(PlaceSchema)
@blueprint.response(200, FactionMemberSchema)
def place_faction_member(
    body: dict[str, Any], community: str, faction: str, character: str
) -> dict[str, Any]:
    """Add a member, or set a member's rank or leadership"""

    def place(game: Game) -> dict[str, Any]:
        found, sheet = directory.need(game, faction), roster.read_sheet(game, character.lower())
        belonging.place(game, sheet, found, **body)
        return _member(found, sheet)

    return run(community, place)


@blueprint.delete("/<faction>/members/<character>")
@blueprint.response(204)
def expel_faction_member(community: str, faction: str, character: str) -> None:
    """Put a member out"""

    def expel(game: Game) -> None:
        belonging.expel(game, roster.read_sheet(game, character.lower()), directory.need(game, faction))

    run(community, expel)


def _shown(faction: FactionRecord) -> dict[str, Any]:
    ranks = [each.label for each in faction.ranks]
    return {
        "key": faction.key,
        "name": faction.label,
        "ranks": ranks,
        "open": faction.open,
        "from_rules": faction.from_rules,
    }


def _member(faction: FactionRecord, sheet: Sheet) -> dict[str, Any]:
    return {
        "character": sheet.id,
        "name": sheet.character.name,
        "rank": directory.membership_in(faction, sheet).rank,
        "leader": directory.is_leader(sheet),
        "order": roster_member(sheet.character),
    }
