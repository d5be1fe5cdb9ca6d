"""What waits for a GM: new characters, perks and players' own abilities."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.rules import summary
from hudserver.rules.mechanics.abilities import Abilities
from hudserver.rules.notecard.findings import findings_of, review_rows
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.growth import custom_abilities, perks
from hudserver.services.refereeing import oversight
from hudserver.services.sheets import admission, roster
from hudserver.store.events import Event
from hudserver.web.pages.site import Pages, show, submit, tab
from hudserver.web.pages.staff_forms import fingerprint, require_seen, typed

blueprint = Pages("staff_approvals")
tab(22, "Approvals", "staff_approvals_pages.list_waiting", Role.GM)

_PAGE = 10


@dataclass(frozen=True)
class _Request:
    """A kind of request. `content` is all that a GM's answer is about."""

    content: Callable[[Game, Sheet], object]
    approve: Callable[[Game, Sheet], Event]
    reject: Callable[[Game, Sheet, str], Event]


def _whole_sheet(_: Game, sheet: Sheet) -> object:
    made = sheet.character
    return made.name, made.profile, made.items, made.traits, sheet.values(), findings_of(sheet)


_REQUESTS = {
    "sheet": _Request(_whole_sheet, admission.approve, admission.reject),
    "perk": _Request(perks.need_pending, perks.approve, perks.reject),
    "design": _Request(
        lambda _, sheet: asdict(custom_abilities.need_design(sheet)),
        custom_abilities.approve,
        custom_abilities.reject,
    ),
}


@blueprint.get("/c/<community>/approvals")
def list_waiting(community: str) -> Response:
    def listing(game: Game) -> dict[str, object]:
        sheets, after = admission.waiting(game, request.args.get("after", ""), _PAGE)
        abilities = game.rules.find(Abilities)
        askers = roster.browse(game, perks.waiting(game))
        designers = custom_abilities.waiting(game) if abilities and abilities.custom else []
        return {
            "sheets": [(each, _seen(game, "sheet", each)) for each in sheets],
            "perks": [(each, _seen(game, "perk", each), perks.need_pending(game, each)) for each in askers],
            "designs": [(each, _seen(game, "design", each), _design(each)) for each in designers],
            "players": oversight.avatar_names(game, (each.avatar for each in sheets)),
            "summary": summary,
            "rows": {each.id: _rows(each, game.now) for each in sheets},
            "findings_of": findings_of,
            "approval": game.settings.approval,
            "next": after and url_for(".list_waiting", community=community, after=after),
        }

    return show(community, "staff/approvals.html", listing)


@blueprint.post(
    "/c/<community>/approvals/<character>/<any(sheet, perk, design):kind>/<any(approve, reject):verdict>"
)
def answer(community: str, character: str, kind: str, verdict: str) -> ResponseReturnValue:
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


def _design(sheet: Sheet) -> str:
    return custom_abilities.summary(sheet, custom_abilities.need_design(sheet))
