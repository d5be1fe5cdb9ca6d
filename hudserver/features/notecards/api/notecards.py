"""Sheets written as notecards."""

from flask import Response

from hudserver.features.notecards.rules import writer
from hudserver.services.sheets import roster
from hudserver.web.api.access import run
from hudserver.web.api.resource import IN_COMMUNITY, Resource

blueprint = Resource("notecards", IN_COMMUNITY, "Sheets as notecards.")


@blueprint.get("/characters/<character>/notecard")
@blueprint.response(200, {"type": "string"}, content_type="text/plain")
def export_notecard(community: str, character: str) -> Response:
    """Write a sheet as a notecard"""
    text = run(community, lambda game: writer.write(roster.read_sheet(game, character.lower())))
    return Response(text, mimetype="text/plain")
