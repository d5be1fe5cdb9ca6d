"""What waits for a GM: new characters, and whatever else features let players ask for."""

from collections.abc import Callable
from dataclasses import dataclass

from flask import Response, abort, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.features.creation.commands.approvals import anything_waits
from hudserver.features.creation.rules.findings import findings_of, review_rows
from hudserver.features.creation.service import admission
from hudserver.rules import summary
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.refereeing import oversight
from hudserver.services.sheets import roster
from hudserver.store.events import Event
from hudserver.web.pages.site import Pages, show, submit, tab
from hudserver.web.pages.staff_forms import fingerprint, require_seen, typed

blueprint = Pages("staff_approvals")

_PAGE = 10


@dataclass(frozen=True)
class Request:
    """A kind of thing that players ask GMs for. `content` is all that a GM's answer is about.

    `waiting` gives each character that asks, and what it asks for in words that follow its name.
    """

    content: Callable[[Game, Sheet], object]
    approve: Callable[[Game, Sheet], Event]
    reject: Callable[[Game, Sheet, str], Event]
    heading: str = ""
    refusal_label: str = "Send back"
    waiting: Callable[[Game], list[tuple[Sheet, str]]] = lambda _: []


def _whole_sheet(_: Game, sheet: Sheet) -> object:
    made = sheet.character
    return made.name, made.profile, made.items, made.traits, sheet.values(), findings_of(sheet)


_REQUESTS = {"sheet": Request(_whole_sheet, admission.approve, admission.reject)}


def request_kind(kind: str, asked: Request) -> None:
    """Puts a feature's requests on this page."""
    _REQUESTS[kind] = asked


def _in_use(game: Game) -> bool:
    """Imported notecards and features' requests wait for a GM even where new characters do not."""
    return game.settings.approval or anything_waits(game)


tab(22, "Approvals", "staff_approvals_pages.list_waiting", Role.GM, when=_in_use)


@blueprint.get("/c/<community>/approvals")
def list_waiting(community: str) -> Response:
    def listing(game: Game) -> dict[str, object]:
        sheets, after = admission.waiting(game, request.args.get("after", ""), _PAGE)
        return {
            "sheets": [(each, _seen(game, "sheet", each)) for each in sheets],
            "requests": [
                (kind, asked, [(each, _seen(game, kind, each), words) for each, words in asked.waiting(game)])
                for kind, asked in sorted(_REQUESTS.items())
            ],
            "players": oversight.avatar_names(game, (each.avatar for each in sheets)),
            "summary": summary,
            "rows": {each.id: _rows(each, game.now) for each in sheets},
            "findings_of": findings_of,
            "approval": game.settings.approval,
            "next": after and url_for(".list_waiting", community=community, after=after),
        }

    return show(community, "staff/approvals.html", listing)


@blueprint.post("/c/<community>/approvals/<character>/<kind>/<any(approve, reject):verdict>")
def answer(community: str, character: str, kind: str, verdict: str) -> ResponseReturnValue:
    if kind not in _REQUESTS:
        abort(404)

    def decide(game: Game) -> str:
        sheet, asked = roster.read_sheet(game, character), _REQUESTS[kind]
        require_seen(_seen(game, kind, sheet), f"{sheet.name}'s {kind}")
        event = (
            asked.approve(game, sheet) if verdict == "approve" else asked.reject(game, sheet, typed("note"))
        )
        return f"{event.text}."

    then = url_for(".list_waiting", community=community)
    return submit(community, decide, then=then, again=lambda: list_waiting(community))


def _seen(game: Game, kind: str, sheet: Sheet) -> str:
    return fingerprint(sheet.id, _REQUESTS[kind].content(game, sheet))


def _rows(sheet: Sheet, now: int) -> list[tuple[str, str]]:
    """Without a notecard's findings, which are listed apart."""
    apart = review_rows(sheet)
    return summary.profile_rows(sheet) + [row for row in summary.other_rows(sheet, now) if row not in apart]
