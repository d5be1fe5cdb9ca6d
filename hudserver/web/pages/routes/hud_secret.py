"""Replacing the HUD secret."""

from collections.abc import Callable

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Refusal
from hudserver.services.access import hud_secrets
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.text import duration
from hudserver.web.pages import browser
from hudserver.web.pages.repeats import answered_once
from hudserver.web.pages.site import Pages, show, submit, tab
from hudserver.web.pages.staff_forms import typed

blueprint = Pages("hud_secret")
tab(47, "Secret", "hud_secret_pages.show_secret", Role.ADMIN, lambda game: game.settings.shared_secret)


@blueprint.get("/c/<community>/secret")
def show_secret(community: str) -> Response:
    def context(game: Game) -> dict[str, object]:
        ends = hud_secrets.grace_ends(game)
        left = duration(ends - game.now) if ends else ""
        return {"left": left, "usual_days": hud_secrets.GRACE_DAYS, "most_days": hud_secrets.MOST_GRACE_DAYS}

    return show(community, "staff/secret.html", context)


@blueprint.post("/c/<community>/secret")
@answered_once
def rotate(community: str) -> ResponseReturnValue:
    def replace(game: Game) -> str:
        game.require(Role.ADMIN)
        if not typed("sure"):
            raise Refusal("Tick the box to say that you are ready to hand out a new HUD.", field="sure")
        hud_secrets.rotate(game, request.form.get("grace_days", -1, type=int))
        return "The secret is replaced. Make the new HUD from the script on the Set-up page."

    return _submit(community, replace)


@blueprint.post("/c/<community>/secret/end-grace")
@answered_once
def end_grace(community: str) -> ResponseReturnValue:
    def end(game: Game) -> str:
        hud_secrets.end_grace(game)
        return "Old HUDs have stopped working."

    return _submit(community, end)


def _submit(community: str, use_case: Callable[[Game], str]) -> ResponseReturnValue:
    then = url_for(".show_secret", community=community)
    return browser.stay_signed_in(
        community, lambda: submit(community, use_case, then=then, again=lambda: show_secret(community))
    )
