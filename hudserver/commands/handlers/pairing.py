"""Pairing a HUD with a role."""

from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.services.access import roles
from hudserver.services.actor import GRANTABLE


@command(
    "pair CODE",
    "Unlocks a role that you have been given. Leave the code out to type it where nobody overhears.",
    menu="Pair",
    when=lambda game: game.me.role is not None and not game.role,
    order=2,
    personal=True,
)
def pair(call: Call) -> None:
    code = call.text("Type or paste your pairing code.")
    call.reply.line("key", roles.pair(call.game, code, call.reply.to.address))
    call.reply.tell(f"This HUD is paired. You have the {GRANTABLE[str(call.game.me.role)].label} role.")
