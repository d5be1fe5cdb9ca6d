"""What every page is built from: a guarded blueprint, the community's frame, and forms that act once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from flask import Blueprint, Response, g, redirect, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Refusal
from hudserver.services.actor import Role
from hudserver.services.documents import PAGE_SENDER
from hudserver.services.game import Game
from hudserver.services.look import look_of
from hudserver.store.transaction import Resent
from hudserver.web.context import current_server
from hudserver.web.failures import failure_of
from hudserver.web.once import once
from hudserver.web.pages import browser, way_back
from hudserver.web.pages.rendering import page

T = TypeVar("T")


class Pages(Blueprint):
    """Refuses any POST that does not carry this browser's form token."""

    def __init__(self, name: str, before_reading: Callable[[], None] | None = None) -> None:
        super().__init__(f"{name}_pages", __name__)
        if before_reading:
            self.before_request(before_reading)
        self.before_request(browser.check_form)
        self.after_request(way_back.remember)


@dataclass(frozen=True)
class Tab:
    order: int
    label: str
    endpoint: str
    role: Role
    when: Callable[[Game], bool]
    offer: str = ""


_tabs: list[Tab] = []


def tab(
    order: int,
    label: str,
    endpoint: str,
    role: Role = Role.PLAYER,
    when: Callable[[Game], bool] = lambda _: True,
    offer: str = "",
) -> None:
    """Puts a page in a community's navigation. This only hides the link: the service checks permission.

    While `when` hides it, a tab with an `offer` is listed on the settings page, with that sentence.
    """
    _tabs.append(Tab(order, label, endpoint, role, when, offer))
    _tabs.sort(key=lambda each: each.order)


def run(community: str, use_case: Callable[[Game], T]) -> T:
    return current_server().run(community, browser.actor_in(community), use_case)


def show(community: str, template: str, context: Callable[[Game], Mapping[str, object]]) -> Response:
    """A page in the community's frame. `context` gives the template's variables."""
    return page(template, **run(community, lambda game: {**_frame(game), **context(game)}))


def show_to_all(community: str, template: str, context: Callable[[Game], Mapping[str, object]]) -> Response:
    """A page that needs no sign-in, and so is not kept from a suspended avatar who has one."""

    def public(game: Game) -> Mapping[str, object]:
        game.handles_suspension = True
        return context(game)

    return show(community, template, public)


def submit(
    community: str, use_case: Callable[[Game], str], *, then: str, again: Callable[[], Response]
) -> ResponseReturnValue:
    """Acts once however often the form is sent, and goes to `then` with the note that the use case gives.

    A refusal shows `again` with the reason, and the form's fields as they were typed.
    """
    if form_id := browser.form_id():
        sender = PAGE_SENDER + browser.form_token()[:16]
        use_case = once(use_case, sender, form_id, lambda note: f" {note}".encode())
    try:
        browser.leave_note(run(community, use_case))
    except Resent as resent:
        browser.leave_note(resent.stored.decode().strip())
    except Refusal as refusal:
        return refused(refusal, again)
    return redirect(then, 303)


def refused(refusal: Refusal, again: Callable[[], Response]) -> Response:
    g.refusal = refusal
    response, failure = again(), failure_of(refusal)
    response.status_code = failure.status
    response.headers.update(failure.headers)
    return response


def branding(game: Game) -> dict[str, object]:
    """The part of the frame that is the same for everyone: the community's name, logo and colour."""
    community, look = game.community.id, look_of(game)
    return {
        "community": community,
        "community_name": look.name or community,
        "look": look,
        "logo": look.logo_digest and url_for("look_pages.show_logo", community=community, v=look.logo_digest),
    }


def _frame(game: Game) -> dict[str, object]:
    community, role = game.community.id, game.role
    tabs = [each for each in _tabs if each.role <= role and each.when(game)]
    # Imported macros cannot see a template's variables.
    g.time_zone = game.settings.time_zone
    return branding(game) | {
        "game_name": game.rules.name,
        "viewer": game.actor_name if game.actor.avatar or role else "",
        "role": role,
        "Role": Role,
        "tabs": [(each, url_for(each.endpoint, community=community)) for each in tabs],
        "offered": [each for each in _tabs if each.offer and each.role <= role and each not in tabs],
    }
