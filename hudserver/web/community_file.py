"""A community's export, the same from the API and from its page."""

import time

from flask import Response

from hudserver.services.actor import Actor
from hudserver.services.records import backups
from hudserver.web.context import current_server
from hudserver.web.downloads import download

# Not application/gzip, which some browsers unpack as they save it.
MEDIA_TYPE = "application/octet-stream"


def community_file(community: str, actor: Actor) -> Response:
    server = current_server()
    pieces = backups.one_community(server, community, actor)
    response = download(
        f"{community}-{time.strftime('%Y-%m-%d', time.gmtime(server.clock()))}.backup", pieces
    )
    response.content_type = MEDIA_TYPE
    return response
