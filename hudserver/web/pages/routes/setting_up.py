"""From a new community to its first paired GM."""

from collections.abc import Callable

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Refusal
from hudserver.loader import Hook
from hudserver.services.access.roles import Grant
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.hosting import communities, setting_up
from hudserver.services.hosting.hud_script import address_warning, giver_script, hud_script, titler_script
from hudserver.web.pages.game_cards import game_cards
from hudserver.web.pages.repeats import answered_once
from hudserver.web.pages.site import Pages, refused, run, show, submit, tab

blueprint = Pages("setting_up")
tab(48, "Set-up", "setting_up_pages.show_setup", Role.ADMIN)

# Gives the template of a step that comes once the HUD is built, and what that template reads as `step`.
setup_steps = Hook[Callable[[Game], tuple[str, dict[str, object]]]]("pages")


@blueprint.get("/c/<community>/setup")
def show_setup(community: str) -> Response:
    return _page(community)


@blueprint.get("/c/<community>/setup/progress")
def show_progress(community: str) -> Response:
    """The part of the page that keeps itself up to date."""
    return show(community, "setup_progress.html", lambda game: {"progress": setting_up.progress(game)})


@blueprint.post("/c/<community>/setup/game")
def choose_game(community: str) -> ResponseReturnValue:
    def choose(game: Game) -> str:
        return f"This community now plays {setting_up.choose_game(game, request.form.get('ruleset', ''))}."

    then = url_for(".show_setup", community=community)
    return submit(community, choose, then=then, again=lambda: _page(community))


@blueprint.post("/c/<community>/setup")
@answered_once
def appoint(community: str) -> Response:
    """Answers with the page itself: a redirect would have to carry the code in an address or a cookie."""
    who, role = request.form.get("avatar", ""), request.form.get("role", "")
    try:
        return _page(community, run(community, lambda game: setting_up.appoint(game, who, role)))
    except Refusal as refusal:
        return refused(refusal, lambda: _page(community))


def _page(community: str, grant: Grant | None = None) -> Response:
    def context(game: Game) -> dict[str, object]:
        return {
            "hud": hud_script(game.public_url, community, communities.show(game).hud_secret),
            "gate_hud": hud_script(game.public_url, community, ""),
            "shared_secret": game.settings.shared_secret,
            "steps": [step(game) for step in setup_steps],
            "titler": titler_script(),
            "giver": giver_script(),
            "group_giver": giver_script(group_only=True),
            "address": game.public_url,
            "warning": address_warning(game.public_url),
            "button_count": len(game.rules.hud.buttons),
            "progress": setting_up.progress(game),
            "grant": grant,
            "game_cards": game_cards() if setting_up.can_choose_game(game) else [],
        }

    return show(community, "setup.html", context)
