"""Staff notes, on the page where a GM manages one of the player's characters."""

from flask.typing import ResponseReturnValue

from hudserver.errors import Refusal
from hudserver.features.staff_notes import service
from hudserver.rules.sheet import Sheet
from hudserver.services.documents import Avatar
from hudserver.services.game import Game
from hudserver.web.pages.routes.staff_roster import MANAGE, act_on, manage_cards
from hudserver.web.pages.site import Pages
from hudserver.web.pages.staff_forms import typed

blueprint = Pages("staff_notes")


@manage_cards
def _card(game: Game, sheet: Sheet) -> tuple[str, dict[str, object]] | None:
    if sheet.avatar is None or game.owns(sheet):
        return None
    notes = [
        (each, service.may_delete(game, each)) for each in reversed(service.read(game, _player(game, sheet)))
    ]
    return "staff_notes/card.html", {"notes": notes, "length": service.LENGTH}


@blueprint.post(f"{MANAGE}/notes")
def add(community: str, character: str) -> ResponseReturnValue:
    return act_on(
        community, character, lambda game, sheet: service.add(game, _player(game, sheet), typed("note"))
    )


@blueprint.post(f"{MANAGE}/notes/<note>/delete")
def delete(community: str, character: str, note: str) -> ResponseReturnValue:
    return act_on(community, character, lambda game, sheet: service.delete(game, _player(game, sheet), note))


def _player(game: Game, sheet: Sheet) -> Avatar:
    if sheet.avatar is None:
        raise Refusal(f"{sheet.name} is an NPC, and notes are kept on players.")
    return game.avatar(sheet.avatar)
