"""The pages on which GMs found factions and manage their members."""

from collections.abc import Callable

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.features.factions.service import belonging, directory, founding
from hudserver.features.factions.service.directory import FactionRecord
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.web.pages.routes.community_home import home_sections
from hudserver.web.pages.routes.staff_roster import manage_cards
from hudserver.web.pages.site import Pages, show, submit, tab
from hudserver.web.pages.staff_forms import fingerprint, require_seen, typed

blueprint = Pages("factions")
tab(
    22,
    "Factions",
    "factions_pages.list_factions",
    Role.GM,
    when=lambda game: bool(directory.every(game)),
    offer="Found guilds, gangs or crews, with ranks and leaders.",
)

_ALL = "/c/<community>/factions"
_ONE = f"{_ALL}/<faction>"
_PAGE = 100


@manage_cards
def _card(game: Game, sheet: Sheet) -> tuple[str, dict[str, object]] | None:
    if not directory.every(game):
        return None
    return "factions/card.html", {"faction": directory.faction_of(game, sheet)}


@home_sections
def _section(game: Game) -> tuple[str, dict[str, object]] | None:
    factions = directory.every(game)
    return ("factions/home.html", {"factions": factions}) if factions else None


@blueprint.get(_ALL)
def list_factions(community: str) -> Response:
    def listing(game: Game) -> dict[str, object]:
        game.require(Role.GM)
        return {"factions": directory.every(game)}

    return show(community, "factions/list.html", listing)


@blueprint.post(_ALL)
def create(community: str) -> ResponseReturnValue:
    def found(game: Game) -> str:
        ranks = founding.ranks_in(typed("ranks"))
        return founding.create(game, typed("name"), ranks, open=bool(typed("open"))).text

    return _then_list(community, found)


@blueprint.get(_ONE)
def show_faction(community: str, faction: str) -> Response:
    def details(game: Game) -> dict[str, object]:
        game.require(Role.GM)
        found = directory.need(game, faction)
        sheets = belonging.roster_of(game, found)
        start = max(0, request.args.get("from", 0, type=int))
        here = url_for(".show_faction", community=community, faction=found.key)
        return {
            "faction": found,
            "address": here,
            "seen": fingerprint(found),
            "total": len(sheets),
            "members": [
                (each, directory.membership_in(found, each).rank, directory.is_leader(each))
                for each in sheets[start : start + _PAGE]
            ],
            "next": len(sheets) > start + _PAGE and f"{here}?from={start + _PAGE}",
        }

    return show(community, "factions/one.html", details)


@blueprint.post(_ONE)
def change(community: str, faction: str) -> ResponseReturnValue:
    def save(game: Game, found: FactionRecord) -> str:
        require_seen(fingerprint(found), "This faction")
        ranks = [each for each in typed("ranks").splitlines() if each.strip()]
        # Commas on a single line are a list, as in chat, unless that line is the name of a rank already.
        if len(ranks) == 1 and ranks != [each.label for each in found.ranks]:
            ranks = founding.ranks_in(ranks[0])
        return founding.change(game, found, name=typed("name"), ranks=ranks, open=bool(typed("open"))).text

    return _act(community, faction, save)


@blueprint.post(f"{_ONE}/disband")
def disband(community: str, faction: str) -> ResponseReturnValue:
    def end(game: Game) -> str:
        game.require(Role.GM)
        return founding.disband(game, directory.need(game, faction)).text

    return _then_list(community, end)


@blueprint.post(f"{_ONE}/members")
def add_member(community: str, faction: str) -> ResponseReturnValue:
    def add(game: Game, found: FactionRecord) -> str:
        return belonging.add(game, roster.need_who(game, typed("who").strip()), found).text

    return _act(community, faction, add)


@blueprint.post(f"{_ONE}/members/<character>")
def place_member(community: str, faction: str, character: str) -> ResponseReturnValue:
    def place(game: Game, found: FactionRecord) -> str:
        sheet = game.sheet(character)
        belonging.place(game, sheet, found, typed("rank"), bool(typed("leader")))
        return f"Saved {sheet.name}."

    return _act(community, faction, place)


@blueprint.post(f"{_ONE}/members/<character>/expel")
def expel_member(community: str, faction: str, character: str) -> ResponseReturnValue:
    return _act(
        community, faction, lambda game, found: belonging.expel(game, game.sheet(character), found).text
    )


def _then_list(community: str, deed: Callable[[Game], str]) -> ResponseReturnValue:
    then = url_for(".list_factions", community=community)
    return submit(community, deed, then=then, again=lambda: list_factions(community))


def _act(community: str, faction: str, deed: Callable[[Game, FactionRecord], str]) -> ResponseReturnValue:
    def act(game: Game) -> str:
        game.require(Role.GM)
        return deed(game, directory.need(game, faction))

    then = url_for(".show_faction", community=community, faction=faction)
    return submit(community, act, then=then, again=lambda: show_faction(community, faction))
