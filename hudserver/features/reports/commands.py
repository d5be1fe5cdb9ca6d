"""Making a report, and the staff's list of them."""

from hudserver.commands.avatar_arguments import read_avatar
from hudserver.commands.call import Call
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.reports import service
from hudserver.services import blocks
from hudserver.services.actor import Role
from hudserver.text import ago, counted, shortened

_PREVIEW_BYTES = 60


@command(
    "report WHO REASON",
    "Tells the staff about an avatar, with what it lately sent you. That avatar is not told.",
    confirm=True,
    menu="More/Safety/Report",
    order=94,
    personal=True,
)
def report(call: Call) -> None:
    game = call.game
    avatar = read_avatar(call, "Report whom?")
    service.require_room(game, avatar)
    made = service.make(
        game, avatar, call.text(f"What has {avatar.label} done? Only the staff will see this.")
    )
    lines = counted(len(made.evidence), "line")
    text = f"Your report on {avatar.label} has gone to the staff, with {lines} of evidence."
    if avatar.key not in blocks.blocked_by(game, game.me.key):
        text += " “block” stops them from reaching you meanwhile."
    call.reply.tell(text)


@command(
    "reports [ID]",
    "Lists players' open reports, or shows one with its evidence.",
    role=Role.GM,
    menu="GM/Reports",
    when=service.any_open,
    order=71,
)
def show(call: Call) -> None:
    game = call.game
    found = service.read(game, _read_id(call))
    call.reply.tell(f"{ago(game.now - found.time).capitalize()}, {found.summary}")
    for line in found.evidence:
        call.reply.tell(f"From {found.avatar_name}, {ago(game.now - line.time)}: {line.text}", line.receipt)
    if found.closed:
        return call.reply.tell(f"{found.closed_by} closed it {ago(game.now - found.closed)}.")
    evidence = "The evidence is in chat." if found.evidence else "The server had no record of anything sent."
    options = [
        Option("Close report", f"reports close {found.id}"),
        Option("Suspend", f"suspend {found.avatar}"),
    ]
    return call.show(
        [f"{found.reporter_name} reports {found.avatar_name}.", evidence], options, call.step.text
    )


@command("reports close [ID]", "Closes a report, and tells the player who made it.", role=Role.GM)
def close(call: Call) -> None:
    closed = service.close(call.game, _read_id(call))
    call.reply.tell(f"{closed.reporter_name}'s report on {closed.avatar_name} is closed.")


def _read_id(call: Call) -> str:
    if call.words:
        return call.words.rest()
    found, more = service.listed(call.game, "open")
    if not found:
        raise Refusal("No report is waiting for you.")
    options = [
        call.option(
            each.avatar_name, each.id, shortened(f"by {each.reporter_name}: {each.reason}", _PREVIEW_BYTES)
        )
        for each in found
    ]
    return call.ask(f"The oldest {len(found)} open reports" if more else "Open reports", options)
