"""The event log, and undoing an event."""

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Forbidden, Refusal
from hudserver.services import history
from hudserver.services.actor import Role
from hudserver.services.avatars import need_avatar
from hudserver.services.calendar_days import start_of
from hudserver.services.event_kinds import every_event_kind
from hudserver.services.game import Game
from hudserver.services.refereeing import undo
from hudserver.services.sheets import roster
from hudserver.store.log import NEWEST, EventFilter
from hudserver.web.pages.event_rows import rows
from hudserver.web.pages.site import Pages, refused, show, submit, tab
from hudserver.web.pages.staff_forms import typed

blueprint = Pages("staff_events")
tab(26, "Events", "staff_events_pages.list_events", Role.GM)

_PAGE = 50
_CSV_FILTERS = ("character", "kind", "actor")
_FILTERS = (*_CSV_FILTERS, "since")


@blueprint.get("/c/<community>/events")
def list_events(community: str) -> Response:
    asked = {name: text for name in _FILTERS if (text := request.args.get(name, "").strip())}
    before = min(max(request.args.get("before", NEWEST, type=int), 1), NEWEST)

    def listing(game: Game) -> dict[str, object]:
        game.require(Role.GM)
        wanted, names = _filter(game, asked)
        events, older = history.events(game, wanted, _PAGE, before)
        return {
            "asked": asked,
            "names": names,
            "rows": rows(game, events),
            "kinds": sorted(
                {
                    "roll",
                    "undo",
                    *(name for name, kind in every_event_kind().items() if kind.undo),
                    *(event.kind for event in events),
                }
            ),
            "csv": {name: getattr(wanted, name) for name in _CSV_FILTERS if getattr(wanted, name)},
            "next": older and asked | {"before": str(older)},
        }

    try:
        return show(community, "staff/events.html", listing)
    except Forbidden:
        raise
    except Refusal as refusal:
        return refused(refusal, lambda: show(community, "staff/events.html", lambda _: {"asked": asked}))


@blueprint.get("/c/<community>/events/<receipt>")
def show_event(community: str, receipt: str) -> Response:
    def details(game: Game) -> dict[str, object]:
        game.require(Role.GM)
        event = history.find(game, receipt)
        return {"row": rows(game, [event])[0], "obstacle": undo.why_not(game, event)}

    return show(community, "staff/event.html", details)


@blueprint.post("/c/<community>/events/<receipt>/undo")
def undo_event(community: str, receipt: str) -> ResponseReturnValue:
    return submit(
        community,
        lambda game: f"{undo.undo(game, receipt, typed('reason')).text}.",
        then=url_for(".list_events", community=community),
        again=lambda: show_event(community, receipt),
    )


def _filter(game: Game, asked: dict[str, str]) -> tuple[EventFilter, list[str]]:
    """A character goes by id or name, and an avatar by key or username. Also gives the names of those found."""
    sheet = avatar = None
    if who := asked.get("character"):
        sheet = next(iter(roster.browse(game, [who.lower()])), None) or roster.need_who(game, who)
    if who := asked.get("actor"):
        avatar = need_avatar(game, who)
    # Looking someone up opens their sheet or starts their record, and reading the log must keep neither.
    game.discard()
    since = start_of(game, asked["since"]) if "since" in asked else 0
    kind = asked.get("kind", "").lower() or None
    names = ([f"about {sheet.name}"] if sheet else []) + ([f"by {avatar.label}"] if avatar else [])
    return EventFilter(sheet.id if sheet else None, kind, avatar.key if avatar else None, since), names
