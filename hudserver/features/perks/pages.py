"""Requests for perks, on the Approvals page."""

from hudserver.features.creation.pages.staff_approvals import Request, request_kind
from hudserver.features.perks import service as perks
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets import roster


def _waiting(game: Game) -> list[tuple[Sheet, str]]:
    asked = [(sheet, perks.need_pending(game, sheet)) for sheet in roster.browse(game, perks.waiting(game))]
    return [(sheet, f"asks for {perk.name}, at {sheet.rules.amounts(perk.price)}") for sheet, perk in asked]


request_kind("perk", Request(perks.need_pending, perks.approve, perks.reject, "Perks", "Turn down", _waiting))
