"""GMs' awards."""

from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.rules.mechanics.awards import Awards
from hudserver.services import awards, roster
from hudserver.services.actor import Role


@command(
    "award WHO N REASON",
    "Awards a character, or with “near” for WHO everyone in chat range.",
    role=Role.GM,
    needs=Awards,
    menu="GM/Award",
    order=70,
)
def award(call: Call) -> None:
    game = call.game
    offer = game.rules.need(Awards)
    if call.flag("near"):
        sheets = [sheet for sheet in roster.nearby(game) if sheet.character.status == "active"]
    else:
        sheets = [call.who("Award whom?", extra=[call.option("Everyone near", "near")] if game.near else [])]
    names, balance = awards.names_of(sheets) or "nobody", game.rules.label(offer.balance)
    amount = call.number(f"How much {balance} for {names}?", offer.amounts)
    reason = call.text(f"{amount:,} {balance} for {names}: why?", offer.reasons)
    call.reply.announce(awards.award(game, sheets, amount, reason))
