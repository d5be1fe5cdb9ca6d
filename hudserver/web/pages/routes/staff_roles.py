"""Who is staff, and who is suspended."""

from collections.abc import Callable

from flask import Response, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Refusal
from hudserver.services.access import roles
from hudserver.services.access.roles import Grant
from hudserver.services.actor import GRANTABLE, Role
from hudserver.services.game import Game
from hudserver.services.refereeing import suspensions
from hudserver.web.pages import browser
from hudserver.web.pages.repeats import answered_once
from hudserver.web.pages.site import Pages, refused, run, show, submit, tab
from hudserver.web.pages.staff_forms import typed

blueprint = Pages("staff_roles")
tab(40, "Roles", "staff_roles_pages.list_roles", Role.GM)


@blueprint.get("/c/<community>/roles")
def list_roles(community: str) -> Response:
    def listing(game: Game) -> dict[str, object]:
        staff = sorted(roles.staff(game), key=lambda each: (-GRANTABLE[each.role or ""], each.label))
        return {
            "staff": staff,
            "suspended": suspensions.listed(game),
            "grantable": GRANTABLE,
            "now": game.now,
            "me": game.actor.avatar,
        }

    return show(community, "staff/roles.html", listing)


@blueprint.post("/c/<community>/roles")
@answered_once
def grant(community: str) -> ResponseReturnValue:
    return _issue(
        community, lambda game: roles.grant_unless_paired(game, typed("avatar").strip(), typed("role"))
    )


@blueprint.post("/c/<community>/roles/<avatar>/reissue")
@answered_once
def reissue(community: str, avatar: str) -> ResponseReturnValue:
    return _issue(community, lambda game: roles.reissue(game, avatar))


@blueprint.post("/c/<community>/roles/<avatar>/revoke")
def revoke(community: str, avatar: str) -> ResponseReturnValue:
    stepping_down = avatar == browser.actor_in(community).avatar
    then = f"/c/{community}/" if stepping_down else None
    return _submit(community, lambda game: f"{roles.revoke(game, avatar).label} has no role now.", then)


@blueprint.post("/c/<community>/roles/<avatar>/reinstate")
def reinstate(community: str, avatar: str) -> ResponseReturnValue:
    return _submit(community, lambda game: f"{suspensions.lift(game, avatar).text}.")


def _submit(community: str, use_case: Callable[[Game], str], then: str | None = None) -> ResponseReturnValue:
    then = then or url_for(".list_roles", community=community)
    return submit(community, use_case, then=then, again=lambda: list_roles(community))


def _issue(community: str, make: Callable[[Game], Grant]) -> Response:
    """Answers with the page itself: a redirect would have to carry the code in an address or a cookie."""
    try:
        given = run(community, make)
    except Refusal as refusal:
        return refused(refusal, lambda: list_roles(community))
    # This asks for no role: admins who reissue their own code have just lost theirs until they pair.
    return show(community, "staff/pairing_code.html", lambda _: {"grant": given, "grantable": GRANTABLE})
