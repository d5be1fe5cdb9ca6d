"""A character's sheet, its history, and who may read them."""

from itertools import islice

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.rules.sheet import was_sent_back
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.sheets import sheet_access
from hudserver.store.events import Event
from hudserver.store.log import NEWEST
from hudserver.web.pages.history_groups import grouped
from hudserver.web.pages.sheet_view import sheet_view
from hudserver.web.pages.site import Pages, show, submit

PAGE_SIZE = 20
_MOST_EVENTS = 200

blueprint = Pages("sheet")


@blueprint.get("/c/<community>/characters/<character>")
def show_sheet(community: str, character: str) -> Response:
    before = min(max(request.args.get("before", NEWEST, type=int), 0), NEWEST)

    def context(game: Game) -> dict[str, object]:
        sheet = sheet_access.read(game, character.lower())
        events, older = _history(game, sheet.id, before)
        insider = sheet_access.is_insider(game, sheet.id)
        return {
            "sheet": sheet,
            "view": sheet_view(sheet, game.now),
            "insider": insider,
            "player": game.avatar(sheet.avatar).label if sheet.avatar and insider else "",
            "controls": game.owns(sheet) or (sheet.avatar is None and game.role >= Role.GM),
            "revisable": game.owns(sheet) and was_sent_back(sheet),
            "audience": sheet_access.audience(game, sheet.id),
            "audiences": sheet_access.AUDIENCES,
            "address": sheet_access.url(game, sheet),
            "events": events,
            "older": older,
            "paged": before != NEWEST,
        }

    return show(community, "sheet.html", context)


def _history(game: Game, character: str, before: int) -> tuple[list[Event], int | None]:
    """A group counts as one entry, so that a long fight neither fills the page nor is cut in two."""
    events, older = sheet_access.events(game, character, PAGE_SIZE, before)
    if not older or not any(group.title for group in grouped(events)):
        return events, older
    more, _ = sheet_access.events(game, character, _MOST_EVENTS, before)
    count = sum(len(group.events) for group in islice(grouped(more), PAGE_SIZE))
    return sheet_access.events(game, character, count, before)


@blueprint.post("/c/<community>/characters/<character>/share")
def share(community: str, character: str) -> ResponseReturnValue:
    def act(game: Game) -> str:
        sheet = sheet_access.read(game, character.lower())
        return f"{sheet_access.share(game, sheet, request.form.get('audience', '')).text}."

    back = url_for(".show_sheet", community=community, character=character)
    return submit(community, act, then=back, again=lambda: show_sheet(community, character))
