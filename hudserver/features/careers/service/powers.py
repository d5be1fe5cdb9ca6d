"""Using a power."""

from hudserver.features.careers.rules.powers import CASTS, Powers
from hudserver.features.scenes.service import turns
from hudserver.features.scenes.service.scenes import in_fight
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet
from hudserver.services import rolls
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.text import aside, checked

event_kind("power", undo=None)


def cast(game: Game, sheet: Sheet, key: str, modifier: int = 0, comment: str = "") -> list[Event]:
    """The cost is paid even if the test fails. The players decide what a success does."""
    game.require_control(sheet)
    sheet.require_able(Action.ROLL)
    rules, powers = sheet.rules, sheet.rules.need(Powers)
    comment, attempt = checked(comment, "comment", required=False), powers.attempt(sheet, key, modifier)
    if in_fight(game, sheet):
        turns.require_turn(game, sheet)
    price = {powers.pool: powers.list[key].cost}
    sheet.pay(price)
    result = attempt.roll(game.dice)
    fields = {"test": attempt.title, "comment": aside(comment), "result": result.text}
    said = rules.say(CASTS, name=sheet.name, cost=rules.amounts(price), **fields)
    text = ". ".join([said, *rolls.consequences(game, sheet, result)])
    event = game.record("power", text, about=[sheet], reason=comment, test=result)
    return [event, *turns.spend_action(game, sheet)]
