"""Buying from the price list."""

from hudserver.errors import Refusal
from hudserver.rules.mechanics.advancement import HEAD_START, Advancement
from hudserver.rules.sheet import Sheet
from hudserver.services.combat.scenes import in_fight
from hudserver.services.game import Game
from hudserver.store.events import Event


def buy(game: Game, sheet: Sheet, key: str, count: int) -> Event:
    game.require_control(sheet)
    sheet.require_able("advance")
    if in_fight(game, sheet):
        raise Refusal(f"{sheet.name} cannot advance in the middle of a fight.")
    rule = sheet.rules.need(Advancement)
    head_start = rule.need(sheet, key).head_start
    facts = {"value": key, "count": count} | ({HEAD_START: head_start} if head_start else {})
    text = rule.buy(sheet, key, count)
    return game.record("purchase", text, about=[sheet], visibility="private", facts=facts)
