"""The audit, one avatar's data, and replacing the HUD secret."""

from itertools import islice
from typing import Any

from flask import Response
from marshmallow import Schema, fields

from hudserver.services.access import hud_secrets
from hudserver.services.game import Game
from hudserver.services.records import audit, avatar_export, erasure
from hudserver.web.api.access import caller, run
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described
from hudserver.web.context import current_server

blueprint = Resource("data", IN_COMMUNITY, "The audit, one avatar's data, and the HUD secret.")

_MOST_LISTED = 1000


class RotationSchema(Schema):
    grace_days = fields.Integer(
        strict=True,
        load_default=hud_secrets.GRACE_DAYS,
        metadata=described(f"How long old HUDs keep working, from 0 to {hud_secrets.MOST_GRACE_DAYS}."),
    )


class SecretSchema(Schema):
    hud_secret = fields.String(required=True)
    grace_ends = fields.Integer(
        required=True, allow_none=True, metadata=described("Unix seconds, or null if no old HUD works.")
    )


class MismatchSchema(Schema):
    character = fields.String(required=True)
    name = fields.String(required=True)
    problem = fields.String(required=True)


class AuditSchema(Schema):
    characters = fields.Integer(required=True)
    entries = fields.Integer(
        required=True, metadata=described("An event counts once for each character in it.")
    )
    mismatches = fields.List(
        fields.Nested(MismatchSchema),
        required=True,
        metadata=described(f"The audit stops at {_MOST_LISTED}."),
    )


class ErasedSchema(Schema):
    characters = fields.Integer(required=True)
    events = fields.Integer(required=True, metadata=described("How many were edited."))


def _secret(game: Game) -> dict[str, Any]:
    return {"grace_ends": hud_secrets.grace_ends(game), "hud_secret": game.community.hud_secret}


@blueprint.get("/secret")
@blueprint.response(200, SecretSchema)
def show_secret(community: str) -> dict[str, Any]:
    """Show the HUD secret, and when old ones stop working"""
    return run(community, _secret)


@blueprint.post("/secret/rotate")
@blueprint.arguments(RotationSchema)
@blueprint.response(200, SecretSchema)
def rotate_secret(body: dict[str, Any], community: str) -> dict[str, Any]:
    """Replace the HUD secret"""

    def rotate(game: Game) -> dict[str, Any]:
        hud_secrets.rotate(game, body["grace_days"])
        return _secret(game)

    return run(community, rotate)


@blueprint.delete("/secret/grace")
@blueprint.response(204)
def end_grace(community: str) -> None:
    """Stop every old HUD now"""
    run(community, hud_secrets.end_grace)


@blueprint.get("/audit")
@blueprint.response(200, AuditSchema)
def run_audit(community: str) -> dict[str, Any]:
    """Check every character against its events"""
    checking = audit.begin(current_server(), community, caller())
    mismatches = list(islice(checking, _MOST_LISTED))
    return {"characters": checking.characters, "entries": checking.entries, "mismatches": mismatches}


@blueprint.get("/avatars/<avatar>/export")
@blueprint.response(200, {"type": "object"})
def export_avatar(community: str, avatar: str) -> Response:
    """Export an avatar's record, characters, preferences and events"""
    pieces = avatar_export.export(current_server(), community, caller(), avatar)
    return Response(pieces, mimetype="application/json")


@blueprint.delete("/avatars/<avatar>")
@blueprint.response(200, ErasedSchema)
def erase_avatar(community: str, avatar: str) -> erasure.Erased:
    """Erase an avatar and its characters for good

    If it is cut short, send it again.
    """
    return erasure.erase(current_server(), community, caller(), avatar)
