"""Asking for a perk, and a GM's answer."""

from hudserver.commands.call import Call
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.creation.commands.approvals import Queue, other_queues
from hudserver.features.perks import service as perks
from hudserver.features.perks.rules import Perks
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.text import quoted


@command(
    "perk request NAME",
    "Asks for a positive background in your own words. It is paid for only when a GM approves it.",
    needs=Perks,
    confirm=True,
    personal=True,
)
def request_perk(call: Call) -> None:
    game, sheet = call.game, call.game.own_sheet()
    price = game.rules.amounts(game.rules.need(Perks).price)
    name = call.text(f"Name the perk that you want. It costs {price}, once a GM approves it.")
    call.reply.announce(perks.request(game, sheet, name))


@command(
    "perk cancel",
    "Takes back your request for a perk.",
    needs=Perks,
    confirm=True,
    menu="Advance/Cancel perk",
    when=lambda game: bool(game.me.active and perks.pending(game, game.me.active)),
    order=58,
    personal=True,
)
def cancel(call: Call) -> None:
    call.done()
    call.reply.announce(perks.cancel(call.game, call.game.own_sheet()))


@other_queues
def _requests(game: Game) -> Queue | None:
    ids = perks.waiting(game) if game.rules.find(Perks) else []
    return Queue("a perk", "perk review", lambda _: roster.browse(game, ids)) if ids else None


@command(
    "perk review [WHO]",
    "Shows the perks that wait for approval.",
    role=Role.GM,
    needs=Perks,
    menu="GM/Rewards/Perks",
    when=lambda game: bool(perks.waiting(game)),
    order=81,
)
def review(call: Call) -> None:
    sheet, question = _read_request(call)
    who = roster.reference(sheet)
    call.ask(question, [Option("Approve", f"perk approve {who}"), Option("Reject", f"perk reject {who}")])


@command("perk approve WHO", "Grants the perk asked for, and takes its price.", role=Role.GM, needs=Perks)
def approve(call: Call) -> None:
    sheet, question = _read_request(call)
    call.done()
    call.reply.announce(perks.approve(call.game, sheet))
    if call.step.typed:
        call.confirm(question, "Approve it?")


@command("perk reject WHO NOTE", "Turns a perk down, and tells the player why.", role=Role.GM, needs=Perks)
def reject(call: Call) -> None:
    sheet, _ = _read_request(call)
    call.reply.announce(perks.reject(call.game, sheet, call.text(f"Tell {sheet.name} why.")))


def _read_request(call: Call) -> tuple[Sheet, str]:
    game = call.game
    asking = [] if call.words else roster.browse(game, perks.waiting(game))
    if not asking and not call.words:
        raise Refusal("No request for a perk is waiting.")
    sheet = call.who("Whose perk?", asking)
    asked = perks.need_pending(game, sheet)
    call.unchanged(f"{sheet.id}:{asked.name}", f"{sheet.name} has asked for another perk since. Look again.")
    return (
        sheet,
        f"{sheet.name} asks for the perk {quoted(asked.name)}, for {game.rules.amounts(asked.price)}.",
    )
