"""The Gate page, and the gate's step of the set-up."""

from collections.abc import Callable

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Refusal
from hudserver.features.gate.service import gates, scripts
from hudserver.features.objects.service import objects
from hudserver.features.objects.service.documents import where
from hudserver.services.access import own_keys
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.hosting import communities
from hudserver.web.pages import browser
from hudserver.web.pages.repeats import answered_once
from hudserver.web.pages.routes.setting_up import setup_steps
from hudserver.web.pages.site import Pages, refused, run, show, submit, tab
from hudserver.web.pages.staff_forms import typed

blueprint = Pages("gate")
tab(46, "Gate", "gate_pages.show_gate", Role.ADMIN, gates.in_use)


@setup_steps
def _step(game: Game) -> tuple[str, dict[str, object]]:
    return "gate/step.html", {"gates": gates.every(game)}


@blueprint.get("/c/<community>/gate")
def show_gate(community: str) -> Response:
    def context(game: Game) -> dict[str, object]:
        return {
            "standing": gates.standing(game),
            "recent_days": gates.RECENT_DAYS,
            "shared_secret": game.settings.shared_secret,
            "where": where,
        }

    return show(community, "gate/gate.html", context)


@blueprint.post("/c/<community>/gate")
@answered_once
def make_gate(community: str) -> Response:
    """Answers with the page itself: a redirect would have to carry the key in an address or a cookie."""
    attach, group_only = bool(typed("attach")), bool(typed("group_only"))

    def make(game: Game) -> dict[str, object]:
        made = gates.create(game, request.form.get("name", "Gate"))
        if typed("no_secret"):
            communities.change_settings(game, {"shared_secret": False})
        return {
            "script": scripts.gate_script(
                game.public_url, community, made, attach=attach, group_only=group_only
            ),
            "attacher": scripts.attacher_script() if attach else "",
            "experience_attacher": scripts.attacher_script(experience=True),
            "group_only": group_only,
        }

    try:
        made = run(community, make)
    except Refusal as refusal:
        return refused(refusal, lambda: show_gate(community))
    return show(community, "gate/made.html", lambda _: made)


@blueprint.post("/c/<community>/gate/revoke")
def revoke_gate(community: str) -> ResponseReturnValue:
    def revoke(game: Game) -> str:
        game.require(Role.ADMIN)
        objects.revoke(game, request.args.get("id", ""))
        return "That gate has stopped working. The HUDs that it linked carry on."

    return _submit(community, revoke)


@blueprint.post("/c/<community>/gate/void")
@answered_once
def void_keys(community: str) -> ResponseReturnValue:
    def void(game: Game) -> str:
        own_keys.void_all(game)
        return "Every own key is void. Players link their HUDs again at the gate."

    return browser.stay_signed_in(community, lambda: _submit(community, void))


@blueprint.post("/c/<community>/gate/remove")
@answered_once
def remove_key(community: str) -> ResponseReturnValue:
    def remove(game: Game) -> str:
        return f"{own_keys.remove(game, typed('avatar')).text}."

    return browser.stay_signed_in(community, lambda: _submit(community, remove))


def _submit(community: str, use_case: Callable[[Game], str]) -> ResponseReturnValue:
    then = url_for(".show_gate", community=community)
    return submit(community, use_case, then=then, again=lambda: show_gate(community))
