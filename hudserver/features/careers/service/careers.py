"""Spending banked points, taking up professions and dividing experience among them."""

from hudserver.errors import Refusal
from hudserver.features.careers.rules.professions import Professions, held
from hudserver.features.careers.rules.training import Training
from hudserver.features.scenes.service.scenes import in_fight
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event

event_kind("allocate", undo=None)
event_kind("profession", undo=None)
event_kind("train", undo=None)


def train(game: Game, sheet: Sheet, key: str, points: int) -> Event:
    _require_at_leisure(game, sheet)
    text = sheet.rules.need(Training).train(sheet, key, points)
    return game.record("train", text, about=[sheet], visibility="private")


def take_up(game: Game, sheet: Sheet, profession: str) -> Event:
    _require_at_leisure(game, sheet)
    text = sheet.rules.need(Professions).take_up(sheet, profession)
    return game.record("profession", text, about=[sheet], visibility="private")


def allocate(game: Game, sheet: Sheet, shares: dict[str, int]) -> Event:
    """`shares` are points of experience by profession."""
    _require_at_leisure(game, sheet)
    professions = sheet.rules.need(Professions)
    text = ". ".join(professions.allocate(sheet, key, points) for key, points in shares.items())
    return game.record("allocate", text, about=[sheet], visibility="private")


def even_shares(sheet: Sheet) -> dict[str, int]:
    """What does not divide stays in the bank."""
    balance, professions = sheet.rules.need(Professions).balance, held(sheet)
    if not professions or sheet.permanent(balance) < len(professions):
        raise Refusal(f"{sheet.reading(balance)} is too little to divide among {len(professions)}.")
    return dict.fromkeys(professions, sheet.permanent(balance) // len(professions))


def _require_at_leisure(game: Game, sheet: Sheet) -> None:
    game.require_control(sheet)
    sheet.require_able(Action.ADVANCE)
    if in_fight(game, sheet):
        raise Refusal(f"{sheet.name} cannot do that during a fight.")
