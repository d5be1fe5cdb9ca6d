"""Opening the community's pages."""

from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.services.access import sessions


@command("web", "Signs you in to the community's pages, by a link that works once.", menu="Web", order=89)
def web(call: Call) -> None:
    call.done()
    call.reply.open_url("Your own sign-in link. Do not pass it on.", sessions.issue_link(call.game))
