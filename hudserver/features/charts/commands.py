"""Patterns that may mean farming, on a GM's HUD."""

from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.features.charts.service import patterns
from hudserver.features.charts.service.activity import USUAL_DAYS
from hudserver.services.actor import Role
from hudserver.text import counted

_MOST_OF_A_KIND = 3


@command(
    "patterns [DAYS]",
    "Lists what may be farming: the same players fighting, goods that go one way, and the like.",
    role=Role.GM,
)
def list_patterns(call: Call) -> None:
    days = call.number("For how many days?", what="number of days") if call.words else USUAL_DAYS
    call.flag("day", "days")
    call.done()
    found = patterns.find(call.game, days)
    shown = [
        each
        for kind in patterns.LEAST
        for each in [p for p in found.items if p.kind == kind][:_MOST_OF_A_KIND]
    ]
    for each in shown:
        call.reply.tell(f"{each.text}. Latest:", each.receipts[0])
    if more := len(found.items) - len(shown):
        call.reply.tell(f"The Charts page lists {more} more. The command “web” opens the pages.")
    if not shown:
        call.reply.tell(f"Nothing stands out in the last {counted(days, 'day')}.")
    if found.cut:
        call.reply.tell("There was too much to read at once, so the oldest events were left out.")
