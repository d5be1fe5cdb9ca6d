"""Who is staff, and who is suspended."""

from collections.abc import Callable

from flask import Response, url_for
from flask.typing import ResponseReturnValue

from hudserver.services.access import roles
from hudserver.services.access.roles import Grant
from hudserver.services.actor import GRANTABLE, Role
from hudserver.services.game import Game
from hudserver.services.refereeing import suspensions
from hudserver.web.pages import browser
from hudserver.web.pages.site import Pages, run, show, submit, tab
from hudserver.web.pages.staff_forms import typed

blueprint = Pages("staff_roles")
tab(40, "Roles", "staff_roles_pages.list_roles", Role.GM)

_SENT_TWICE = (
    "That was done already, and a pairing code is shown only once. If you missed it, choose New code."
)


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
def grant(community: str) -> ResponseReturnValue:
    return _issue(community, lambda game: roles.grant(game, typed("avatar").strip(), typed("role")))


@blueprint.post("/c/<community>/roles/<avatar>/reissue")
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


def _issue(community: str, make: Callable[[Game], Grant]) -> ResponseReturnValue:
    """The code goes in this one answer. A form's note is stored and put in a cookie, so it cannot carry it."""
    tried: list[Grant] = []

    def issue(game: Game) -> str:
        tried.append(make(game))
        return _SENT_TWICE

    def was_kept(game: Game) -> bool:
        return game.avatar(tried[-1].avatar.key).pairing_digest == tried[-1].avatar.pairing_digest

    answer = _submit(community, issue)
    # Of two copies of a form that arrive together, both make a code and only one is saved.
    if not tried or not run(community, was_kept):
        return answer
    browser.leave_note("")
    # This asks for no role: admins who reissue their own code have just lost theirs until they pair.
    return show(community, "staff/pairing_code.html", lambda _: {"grant": tried[-1], "grantable": GRANTABLE})
