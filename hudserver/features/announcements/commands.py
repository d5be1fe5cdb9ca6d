"""Announcing from a HUD."""

from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.features.announcements import service
from hudserver.services.actor import Role


@command(
    "announce MESSAGE",
    "Tells everyone who wears the HUD: those nearby at once, and the rest when their HUD next checks in.",
    role=Role.GM,
    menu="GM/Manage/Announce",
    when=service.has_been_used,
    order=89,
)
def announce(call: Call) -> None:
    event = service.announce(call.game, call.text("What is to be announced to everyone?"))
    call.reply.tell(event.text, event.receipt)
    call.reply.line("nudge", "near")
