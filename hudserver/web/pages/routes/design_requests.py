"""Players' own abilities, on the Approvals page."""

from dataclasses import asdict

from hudserver.features.creation.pages.staff_approvals import Request, request_kind
from hudserver.rules.mechanics.abilities import Abilities
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.growth import custom_abilities


def _waiting(game: Game) -> list[tuple[Sheet, str]]:
    abilities = game.rules.find(Abilities)
    return [
        (sheet, f"designs {custom_abilities.summary(sheet, custom_abilities.need_design(sheet))}")
        for sheet in (custom_abilities.waiting(game) if abilities and abilities.custom else [])
    ]


request_kind(
    "design",
    Request(
        lambda _, sheet: asdict(custom_abilities.need_design(sheet)),
        custom_abilities.approve,
        custom_abilities.reject,
        "Ability designs",
        waiting=_waiting,
    ),
)
