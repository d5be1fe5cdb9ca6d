"""A GM's call for a roll."""

from hudserver.commands.arguments import ask_terms, clicking, named_value, read_terms, rollable
from hudserver.commands.call import Call
from hudserver.commands.dice_arguments import read_comment, read_dice
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.dice.notation import Notation
from hudserver.errors import Refusal
from hudserver.features.called_rolls import service as called_rolls
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet, names_of
from hudserver.rules.terms import Plan
from hudserver.services.actor import Role
from hudserver.services.offers import Offer
from hudserver.services.sheets import roster


@command(
    "call WHO (DICE | NAME [DIFFICULTY]) [COMMENT]",
    "Calls on a player to roll, or with “near” for WHO on everyone in chat range.",
    role=Role.GM,
    menu="GM/Call roll",
    order=70,
)
def call_for(call: Call) -> None:
    game = call.game
    if call.flag("near"):
        sheets = [sheet for sheet in roster.nearby(game) if not sheet.barred(Action.ROLL)]
    else:
        sheets = [call.who("Who rolls?", extra=call.everyone_near())]
    if not sheets:
        raise Refusal("There is nobody near with a character that can roll.")
    called_rolls.call_for(game, sheets, _read_roll(call, sheets), read_comment(call))
    call.reply.tell(f"Called on {names_of(sheets)} to roll.")


@on_accept(called_rolls.CALLED_ROLL)
def answer(call: Call, offer: Offer) -> None:
    call.done()
    if call.step.typed:
        call.confirm("Roll this?", offer.text)
    call.reply.announce(called_rolls.answer(call.game, offer))


def _read_roll(call: Call, sheets: list[Sheet]) -> Plan | Notation:
    rules = call.game.rules
    if not call.words:
        dice = Option("Dice…", call.step.text, asks="Type dice, such as 2d10+5.", raw=True)
        options = [call.option(rule.label, rule.key) for rule in rollable(rules)]
        call.ask(f"{names_of(sheets)}: roll what?", [dice, *options])
    if dice_typed := read_dice(call):
        return dice_typed
    key = named_value(call, rules)
    if clicking(call):
        ask_terms(call, sheets[0], key, targets=len(sheets) == 1)
    return Plan(key, read_terms(call, rules))
