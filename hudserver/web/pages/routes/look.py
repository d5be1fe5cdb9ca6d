"""The page on which admins set a community's look, and the logo and colour as browsers fetch them."""

import re

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound, RequestEntityTooLarge

from hudserver.errors import Refusal
from hudserver.rules.colours import COLOURS, colour_name
from hudserver.services import look, pictures
from hudserver.services.actor import VISITOR, Role
from hudserver.services.game import Game
from hudserver.web.context import current_server
from hudserver.web.pages import accent
from hudserver.web.pages.site import Pages, refused, show, submit, tab
from hudserver.web.pages.staff_forms import typed

blueprint = Pages("look")
tab(45, "Look", "look_pages.show_look", Role.ADMIN)

_FILE_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; sandbox",
}
_FOR_A_DAY = "public, max-age=86400"


@blueprint.get("/c/<community>/look")
def show_look(community: str) -> Response:
    def form(game: Game) -> dict[str, object]:
        game.require(Role.ADMIN)
        return {
            "colours": COLOURS,
            "colour": colour_name(colour) if (colour := look.look_of(game).colour) else "",
            "line_length": look.LINE_LENGTH,
            "about_length": look.ABOUT_LENGTH,
            "most_kilobytes": pictures.MOST_KILOBYTES,
            "most_pixels": pictures.MOST_PIXELS,
        }

    return show(community, "staff/look.html", form)


@blueprint.post("/c/<community>/look")
def save_look(community: str) -> ResponseReturnValue:
    upload = request.files.get("logo")
    logo = upload.read() if upload else b"" if typed("remove_logo") else None

    def save(game: Game) -> str:
        game.require(Role.ADMIN)
        if upload and not logo:
            raise Refusal("That file is empty.", field="logo")
        changed = look.change(
            game,
            name=typed("name"),
            line=typed("line"),
            about=typed("description"),
            colour=typed("colour"),
            logo=logo,
        )
        return "The look is saved." if changed else "Nothing was changed."

    then = url_for(".show_look", community=community)
    return submit(community, save, then=then, again=lambda: show_look(community))


@blueprint.errorhandler(RequestEntityTooLarge)
def _too_large(_: RequestEntityTooLarge) -> Response:
    """The form was not read at all, so the page must not look in it for what was typed."""
    request.form = request.parameter_storage_class()
    message = f"The picture can be at most {pictures.MOST_KILOBYTES} KB. Nothing was saved."
    community = (request.view_args or {})["community"]
    return refused(Refusal(message, field="logo"), lambda: show_look(community))


@blueprint.get("/c/<community>/logo")
def show_logo(community: str) -> Response:
    data, media_type = current_server().run(community, VISITOR, look.logo_of)
    caching = _FOR_A_DAY if "v" in request.args else "no-cache"
    return Response(data, mimetype=media_type, headers=_FILE_HEADERS | {"Cache-Control": caching})


@blueprint.get("/accent.css")
def show_accent() -> Response:
    colour = request.args.get("colour", accent.USUAL)
    if not re.fullmatch("#[0-9a-f]{6}", colour):
        raise NotFound("Give a colour such as #ff8800.")
    headers = _FILE_HEADERS | {"Cache-Control": _FOR_A_DAY}
    return Response(accent.style_sheet(colour), mimetype="text/css", headers=headers)
