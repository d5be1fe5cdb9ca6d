"""Taking a whole community away in one file."""

from flask import Response

from hudserver.services.actor import Role
from hudserver.services.hosting import communities
from hudserver.web.community_file import community_file
from hudserver.web.pages import browser
from hudserver.web.pages.site import Pages, show, tab

blueprint = Pages("export")
tab(47, "Export", "export_pages.show_export", Role.ADMIN)


@blueprint.get("/c/<community>/export")
def show_export(community: str) -> Response:
    return show(community, "export.html", lambda game: {"exported": communities.show(game).id})


@blueprint.get("/c/<community>/export.backup")
def download_export(community: str) -> Response:
    return community_file(community, browser.actor_in(community))
