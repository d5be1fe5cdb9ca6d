"""Opening the community's pages."""

from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.services.access import sessions


@command(
    "web [build]",
    "Signs you in to the community's pages, by a link that works once. With “build”, it opens the character builder.",
    menu="Web",
    order=89,
    personal=True,
)
def web(call: Call) -> None:
    place = f"?to={sessions.BUILDER}" if call.flag("build", "builder") else ""
    call.done()
    call.reply.open_url("Your own sign-in link. Do not pass it on.", sessions.issue_link(call.game) + place)
