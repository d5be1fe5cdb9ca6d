"""The API's documentation, for reading."""

from flask import Response

from hudserver.web.api.manual import Manual
from hudserver.web.api.openapi import current_specification
from hudserver.web.context import current_server
from hudserver.web.pages.rendering import page
from hudserver.web.pages.site import Pages

blueprint = Pages("api_docs")


@blueprint.get("/api/docs")
def show_docs() -> Response:
    return page("api_docs.html", manual=Manual(current_specification(), current_server().public_url))
