"""Signing in and out."""

from flask import Response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from hudserver.errors import Refusal
from hudserver.services.access import sessions
from hudserver.services.actor import VISITOR
from hudserver.services.game import Game
from hudserver.web.context import current_server
from hudserver.web.pages import browser
from hudserver.web.pages.rendering import page
from hudserver.web.pages.site import Pages, refused

blueprint = Pages("signing_in")


@blueprint.get("/c/<community>/in/<token>")
def offer_link(community: str, token: str) -> Response:
    """Looking does not use the link up, because chat programs and browsers fetch links by themselves."""

    def name(game: Game) -> str:
        return game.avatar(sessions.read_link(game, token).avatar).label

    return page("sign_in_link.html", name=current_server().run(community, VISITOR, name), place=community)


@blueprint.post("/c/<community>/in/<token>")
def use_link(community: str, token: str) -> ResponseReturnValue:
    sign_in = current_server().run(community, VISITOR, lambda game: sessions.use_link(game, token))
    session = browser.session()
    browser.start(replace(session, sign_ins=session.sign_ins | {community: sign_in}))
    place = sessions.BUILDER if request.args.get("to") == sessions.BUILDER else ""
    return redirect(f"/c/{community}/{place}", 303)


@blueprint.get("/sign-in")
def ask_for_token() -> Response:
    return page("sign_in.html")


@blueprint.post("/sign-in")
def use_token() -> ResponseReturnValue:
    try:
        browser.start(sessions.as_operator(current_server(), request.form.get("token", "")))
    except Refusal as refusal:
        return refused(refusal, ask_for_token)
    return redirect("/", 303)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    browser.start(sessions.Session())
    browser.leave_note("You are signed out.")
    return redirect(url_for(".ask_for_token"), 303)
