"""Buying from the price list."""

from hudserver.errors import Refusal
from hudserver.rules.mechanics.advancement import Advancement
from hudserver.rules.sheet import Sheet
from hudserver.services.combat.scenes import in_fight
from hudserver.services.game import Game
from hudserver.store.events import Event


def buy(game: Game, sheet: Sheet, key: str, count: int) -> Event:
    game.require_control(sheet)
    sheet.require_able("advance")
    if in_fight(game, sheet):
        raise Refusal(f"{sheet.name} cannot advance in the middle of a fight.")
    text = sheet.rules.need(Advancement).buy(sheet, key, count)
    return game.record(
        "purchase", text, about=[sheet], visibility="private", facts={"value": key, "count": count}
    )
