"""Bringing in a community from its export."""

from typing import BinaryIO, cast

from flask import Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import AlreadyExists, Forbidden, Refusal
from hudserver.rules.names import listed
from hudserver.services.actor import Role
from hudserver.services.hosting import communities
from hudserver.services.records import restoring
from hudserver.services.server import COMMUNITY_NAME
from hudserver.web.context import current_server
from hudserver.web.pages import browser
from hudserver.web.pages.rendering import page
from hudserver.web.pages.repeats import answered_once
from hudserver.web.pages.site import Pages, refused

MOST_MEGABYTES = 20


def _allow_a_large_file() -> None:
    if browser.site_actor().role is Role.OPERATOR:
        request.max_content_length = MOST_MEGABYTES * 1_000_000


blueprint = Pages("importing", before_reading=_allow_a_large_file)


@blueprint.get("/import")
def ask_for_file() -> Response:
    return page("importing.html", viewer=_operator(), most=MOST_MEGABYTES)


@blueprint.post("/import")
@answered_once
def import_community() -> ResponseReturnValue:
    _operator()
    try:
        source, target = _import()
    except Refusal as refusal:
        return refused(refusal, ask_for_file)
    renamed = " Under its new name it has a new HUD secret and no API tokens." if target != source else ""
    browser.leave_note(f"The community {target} is imported.{renamed}")
    return redirect(url_for("setting_up_pages.show_setup", community=target), 303)


def _operator() -> str:
    actor = browser.site_actor()
    if actor.role is not Role.OPERATOR:
        raise Forbidden("Only the server's operator can import a community.")
    return actor.name


def _import() -> tuple[str, str]:
    """The community's id in the file, and its id here."""
    upload = request.files.get("file")
    if not upload:
        raise Refusal("Choose the file that the Export page gave you.", field="file")
    backup = restoring.checked(cast(BinaryIO, upload.stream), lambda _: None)
    name, held = "-".join(request.form.get("id", "").lower().split()), backup.communities
    if len(held) != 1 and name not in held:
        found = listed(held, "and") if held else "no community"
        raise Refusal(f"This file holds {found}. Give the name of the one to import.", field="id")
    source = name if name in held else held[0]
    target = name or source
    if not COMMUNITY_NAME.fullmatch(target):
        raise Refusal(f"Name: Use {communities.ID_RULE}.", field="id")
    try:
        restoring.one_community(
            current_server(), backup, source, target, lambda _: None, replace=False, first=""
        )
    except restoring.HoldsData:
        raise AlreadyExists(
            f"There is already a community called {target}. Give this one another name.", field="id"
        ) from None
    return source, target
