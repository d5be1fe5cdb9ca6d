"""Signing in and out."""

from flask import Response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from hudserver.errors import Refusal
from hudserver.services.access import sessions
from hudserver.services.actor import VISITOR
from hudserver.services.game import Game
from hudserver.services.server import COMMUNITY_NAME
from hudserver.web.context import client_address, current_server
from hudserver.web.pages import browser, way_back
from hudserver.web.pages.rendering import page
from hudserver.web.pages.repeats import answered_once
from hudserver.web.pages.site import Pages, branding, refused

blueprint = Pages("signing_in")


@blueprint.get("/c/<community>/in/<token>")
def offer_link(community: str, token: str) -> Response:
    """Looking does not use the link up, because chat programs and browsers fetch links by themselves."""

    def context(game: Game) -> dict[str, object]:
        link = sessions.read_link(game, token, client_address())
        return branding(game) | {"name": game.avatar(link.avatar).label}

    return page("sign_in_link.html", **current_server().run(community, VISITOR, context))


@blueprint.post("/c/<community>/in/<token>")
@answered_once
def use_link(community: str, token: str) -> ResponseReturnValue:
    sign_in = current_server().run(
        community, VISITOR, lambda game: sessions.use_link(game, token, client_address())
    )
    browser.sign_in(community, sign_in)
    if request.args.get("to") == sessions.BUILDER:
        return redirect(f"/c/{community}/{sessions.BUILDER}", 303)
    return redirect(way_back.last_page(community) or f"/c/{community}/", 303)


@blueprint.get("/sign-in")
def ask_for_token() -> Response:
    return page("sign_in.html", place=way_back.last_community() or _named_place())


@blueprint.post("/sign-in")
@answered_once
def use_token() -> ResponseReturnValue:
    try:
        operating = sessions.as_operator(current_server(), request.form.get("token", ""), client_address())
    except Refusal as refusal:
        return refused(refusal, ask_for_token)
    browser.start(replace(operating, sign_ins=browser.session().sign_ins))
    return redirect(way_back.last_page() or "/", 303)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    place = next(reversed(browser.session().sign_ins), None)
    browser.start(sessions.Session())
    browser.leave_note("You are signed out.")
    return redirect(url_for(".ask_for_token", place=place), 303)


def _named_place() -> str:
    place = request.args.get("place", "")
    return place if COMMUNITY_NAME.fullmatch(place) else ""
