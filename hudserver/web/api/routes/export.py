"""A whole community in one file."""

from flask import Response

from hudserver.web.api.access import caller
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.community_file import MEDIA_TYPE, community_file

blueprint = Resource("export", IN_COMMUNITY, "A whole community in one file.")


@blueprint.get("/export")
@blueprint.response(200, {"type": "string", "format": "binary"}, content_type=MEDIA_TYPE)
def export_community(community: str) -> Response:
    """Download the community, for `hudserver community import`

    Admins only: the file holds the HUD secret and the staff's personal keys.
    """
    return community_file(community, caller())
