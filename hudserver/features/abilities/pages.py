"""Players' own abilities, on the Approvals page."""

from dataclasses import asdict

from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.features.abilities.service import custom_abilities
from hudserver.features.creation.pages.staff_approvals import Request, request_kind
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game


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
