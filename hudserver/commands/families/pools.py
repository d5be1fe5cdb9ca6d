"""Reviving the unconscious, and shifting a pool for the story."""

from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.rules.mechanics.knockout import Knockout
from hudserver.rules.mechanics.shifts import Shifts
from hudserver.services.actor import Role
from hudserver.services.medicine import pools
from hudserver.services.sheets import roster


@command(
    "revive WHO",
    "Wakes an unconscious character, with every pool full.",
    role=Role.GM,
    needs=Knockout,
    menu="GM/Table/Revive",
    order=72,
)
def revive(call: Call) -> None:
    sheet = call.who(
        "Revive whom?", filter(call.game.rules.need(Knockout).is_out, roster.within_reach(call.game))
    )
    call.done()
    call.reply.announce(pools.revive(call.game, sheet))


@command(
    "shift WHO N REASON",
    "Moves a character's control up or down for what happens in the story (shift Cloud -20 betrayed).",
    role=Role.GM,
    needs=Shifts,
    menu="GM/Sheets/Shift",
    order=73,
)
def shift(call: Call) -> None:
    sheet = call.who("Whose?")
    rule = sheet.rules.need(Shifts)
    amount = call.number(f"{sheet.name} has {sheet.reading(rule.pool)}. Shift it by how much?", rule.amounts)
    call.reply.announce(pools.shift(call.game, sheet, amount, call.text("What happened?")))
