"""The roster, and what a GM can do to one character."""

from collections.abc import Callable
from typing import Any

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Refusal
from hudserver.loader import Hook
from hudserver.rules.sheet import Sheet
from hudserver.services import history
from hudserver.services.actor import Role
from hudserver.services.documents import ROSTER
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.services.records import exports
from hudserver.services.refereeing import adjustments, oversight, suspensions
from hudserver.services.sheets import roster, roster_columns
from hudserver.store.events import LEDGER, Event
from hudserver.store.log import EventFilter
from hudserver.web.downloads import download
from hudserver.web.pages.event_rows import rows
from hudserver.web.pages.site import Pages, run, show, submit, tab
from hudserver.web.pages.staff_forms import typed, whole_number

blueprint = Pages("staff_roster")
tab(20, "Roster", "staff_roster_pages.list_characters", Role.GM)

_PAGE = 50
_RECENT_EVENTS = 10
MANAGE = "/c/<community>/characters/<character>/manage"

# Gives a form for the page that manages one character, as a template and its `card` variable, or None.
manage_cards = Hook[Callable[[Game, Sheet], tuple[str, dict[str, object]] | None]]("pages")


@blueprint.get("/c/<community>/roster")
def list_characters(community: str) -> Response:
    text = request.args.get("q", "").strip()

    def listing(game: Game) -> dict[str, object]:
        game.require(Role.GM)
        filters, start = roster_columns.filters_in(game, request.args), request.args.get("after", "")
        sheets, after = oversight.roster_page(game, filters, text, start, _PAGE)
        query: dict[str, Any] = {"q": text or None, **filters}
        return {
            "added": roster_columns.columns(game),
            "filters": filters,
            "seen": roster_columns.last_seen(game, sheets),
            "sheets": sheets,
            "players": oversight.avatar_names(game, (each.avatar for each in sheets)),
            "suspended": oversight.suspensions_of(game, sheets),
            "total": game.tx.count(ROSTER),
            "text": text,
            "any_part": oversight.scans_names(game),
            "columns": _roster_keys(game),
            "rules": game.rules,
            "csv": url_for(".roster_csv", community=community, **query),
            "next": after and url_for(".list_characters", community=community, after=after, **query),
        }

    return show(community, "staff/roster.html", listing)


@blueprint.get("/c/<community>/roster.csv")
def roster_csv(community: str) -> Response:
    def file(game: Game) -> bytes:
        text = request.args.get("q", "").strip()
        return exports.roster_csv(game, roster_columns.filters_in(game, request.args), text)

    return download(f"{community}-characters.csv", run(community, file))


@blueprint.get(MANAGE)
def manage(community: str, character: str) -> Response:
    def controls(game: Game) -> dict[str, object]:
        sheet = oversight.look_at(game, character)
        player = game.avatar(sheet.avatar) if sheet.avatar else None
        recent, _ = history.events(game, EventFilter(sheet.id, logs=(LEDGER,)), _RECENT_EVENTS)
        return {
            "sheet": sheet,
            "player": player,
            "suspension": player and player.suspended(game.now),
            "columns": _roster_keys(game),
            "cards": list(filter(None, (card(game, sheet) for card in manage_cards))),
            "numbers": [
                (key, f"{rule.label} ({sheet.permanent(key):,})") for key, rule in sheet.rules.values.items()
            ],
            "rows": rows(game, recent),
        }

    return show(community, "staff/manage.html", controls)


@blueprint.post(f"{MANAGE}/adjust")
def adjust(community: str, character: str) -> ResponseReturnValue:
    def change(game: Game, sheet: Sheet) -> Event:
        return adjustments.adjust(game, sheet, typed("value"), typed_amount(), typed("reason"))

    return act_on(community, character, change)


@blueprint.post(f"{MANAGE}/suspend")
def suspend(community: str, character: str) -> ResponseReturnValue:
    def bar(game: Game, sheet: Sheet) -> Event:
        days = whole_number(typed("days").strip() or "0", "The number of days", "days")
        return suspensions.suspend(game, _avatar_of(sheet), typed("reason"), days * DAY_SECONDS)

    return act_on(community, character, bar)


@blueprint.post(f"{MANAGE}/reinstate")
def reinstate(community: str, character: str) -> ResponseReturnValue:
    return act_on(community, character, lambda game, sheet: suspensions.lift(game, _avatar_of(sheet)))


def act_on(community: str, character: str, deed: Callable[[Game, Sheet], Event]) -> ResponseReturnValue:
    def act(game: Game) -> str:
        event = deed(game, roster.read_sheet(game, character))
        return f"{event.text}. #{event.receipt}"

    then = url_for("staff_roster_pages.manage", community=community, character=character)
    return submit(community, act, then=then, again=lambda: manage(community, character))


def typed_amount() -> int:
    return whole_number(typed("amount"), "The amount", "amount")


def _avatar_of(sheet: Sheet) -> str:
    if sheet.avatar is None:
        raise Refusal(f"{sheet.name} is an NPC, and has no avatar.")
    return sheet.avatar


def _roster_keys(game: Game) -> list[str]:
    return [key for mechanic in game.rules.mechanics for key in mechanic.roster_keys()]
