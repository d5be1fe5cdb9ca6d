"""A GM's changes to characters' numbers."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.alterations import service as alterations
from hudserver.features.alterations.rules import Alterations
from hudserver.services.actor import Role
from hudserver.services.sheets import roster


@command(
    "alter WHO NAME N [REASON]",
    "Sets a number such as luck, power capacity or gravity to N. “near” for WHO is everyone in chat range.",
    role=Role.GM,
    needs=Alterations,
    menu="GM/Sheets/Alter",
    order=74,
)
def alter(call: Call) -> None:
    game, rules = call.game, call.game.rules
    if call.flag("near"):
        sheets = [each for each in roster.nearby(game) if each.character.status == "active"]
    else:
        sheets = [call.who("Change whom?", extra=call.everyone_near())]
    allowed = [rules.values[key] for key in rules.need(Alterations).values]
    key = call.choose("Change what?", [Choice(e.key, e.label, aliases=e.aliases) for e in allowed], "number")
    if call.words.text.startswith(("+", "-")):
        raise Refusal("Give the new number, with no sign.")
    now = f" It is {sheets[0].permanent(key):,}." if len(sheets) == 1 else ""
    number = call.number(f"Set {rules.label(key)} to what?{now}", what="new number")
    call.reply.announce(alterations.alter(game, sheets, key, number, call.words.rest()))
