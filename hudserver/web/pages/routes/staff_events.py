"""The event log, and undoing an event."""

from urllib.parse import urlencode

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Forbidden, Refusal
from hudserver.rules.names import label_of
from hudserver.services import history
from hudserver.services.actor import Role
from hudserver.services.event_kinds import every_event_kind
from hudserver.services.game import Game
from hudserver.services.refereeing import undo
from hudserver.store.log import NEWEST
from hudserver.web.pages import event_search
from hudserver.web.pages.event_rows import rows
from hudserver.web.pages.site import Pages, refused, show, submit, tab
from hudserver.web.pages.staff_forms import typed

blueprint = Pages("staff_events")
tab(26, "Events", "staff_events_pages.list_events", Role.GM)

_PAGE = 50


@blueprint.get("/c/<community>/events")
def list_events(community: str) -> Response:
    asked = event_search.asked()
    before = min(max(request.args.get("before", NEWEST, type=int), 1), NEWEST)

    def listing(game: Game) -> dict[str, object]:
        search = event_search.read(game, asked)
        events, older = history.events(game, search.wanted, _PAGE, before)
        return {
            **_form(game, search.shown),
            "heading": search.heading,
            "rows": rows(game, events),
            "csv": search.exact,
            "place": _place(),
            "next": older and search.exact | {"before": str(older)},
        }

    try:
        return show(community, "staff/events.html", listing)
    except Forbidden:
        raise
    except Refusal as refusal:
        return refused(refusal, lambda: show(community, "staff/events.html", lambda game: _form(game, asked)))


@blueprint.get("/c/<community>/events/<receipt>")
def show_event(community: str, receipt: str) -> Response:
    def details(game: Game) -> dict[str, object]:
        game.require(Role.GM)
        event = history.find(game, receipt)
        return {"row": rows(game, [event])[0], "obstacle": undo.why_not(game, event), "place": _place()}

    return show(community, "staff/event.html", details)


@blueprint.post("/c/<community>/events/<receipt>/undo")
def undo_event(community: str, receipt: str) -> ResponseReturnValue:
    return submit(
        community,
        lambda game: f"{undo.undo(game, receipt, typed('reason')).text}.",
        then=url_for(".list_events", community=community) + _place(),
        again=lambda: show_event(community, receipt),
    )


def _form(game: Game, asked: dict[str, str]) -> dict[str, object]:
    kinds = game.log.kinds_held(every_event_kind()) | {asked.get("kind", "")}
    return {"asked": asked, "kinds": [(kind, label_of(kind)) for kind in sorted(kinds) if kind]}


def _place() -> str:
    """The filter and the page of the log, as a query. Links carry it, so that an undo comes back there."""
    asked = event_search.asked((*event_search.FILTERS, "before"))
    return f"?{urlencode(asked)}" if asked else ""
