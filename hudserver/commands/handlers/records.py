"""Looking up what was recorded."""

from datetime import UTC, datetime

from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.services import history
from hudserver.text import ago, counted

RECENT = 8


@command("verify RECEIPT", "Shows you what was recorded under a receipt.", menu="More/Verify", order=91)
def verify(call: Call) -> None:
    game = call.game
    found = history.verify(game, call.text("Type the receipt: the code after # at the end of the result."))
    event = found.event
    when = f"{datetime.fromtimestamp(event.time, UTC):%Y-%m-%d %H:%M:%S} UTC"
    call.reply.tell(f"Recorded {when}, {ago(game.now - event.time)}: {event.text}", event.receipt)
    if found.undone_by:
        call.reply.tell("A GM has since undone it.", found.undone_by)
    if event.actor:
        rolls = counted(found.public_rolls_nearby, "public roll")
        call.reply.tell(f"It was by {found.actor_name}, who made {rolls} within five minutes of it.")
    if event.visibility == "public":
        call.reply.tell("Anyone can check it at", link=history.receipt_url(game, event))


@command(
    "history",
    "Shows you what lately happened to you, with receipts.",
    menu="More/History",
    order=92,
    personal=True,
)
def recent(call: Call) -> None:
    events = history.recent(call.game, RECENT)
    for event in reversed(events):
        call.reply.tell(f"{ago(call.game.now - event.time).capitalize()}: {event.text}", event.receipt)
    if not events:
        call.reply.tell("Nothing has been recorded for you yet.")
