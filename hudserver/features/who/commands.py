"""The command `who`."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.reply import Reply
from hudserver.commands.request_hooks import on_check_in
from hudserver.features.who import service
from hudserver.services.game import Game

_SWITCH = [Choice("on", "On", aliases=["yes", "open", "show"]), Choice("off", "Off", aliases=["no", "hide"])]


@on_check_in
def _stay_listed(game: Game, reply: Reply) -> None:
    service.check_in(game, reply.to.region_name)


@command(
    "who [on | off]",
    "Lists who is about and open to roleplay, or puts your character on that list or takes them off.",
    menu="More/Who",
    when=service.is_used,
    order=90,
    personal=True,
)
def who(call: Call) -> None:
    game, reply = call.game, call.reply
    if call.words:
        wanted = call.choose("Be listed?", _SWITCH, "choice") == "on"
        call.done()
        # It gives away where the player is, and a disguised link could have typed it.
        if wanted and call.step.typed:
            call.confirm("List your character's name, title and region for every player here?")
        service.set_open(game, reply.to.region_name, wanted=wanted)
        reply.tell(
            "You are listed as open to roleplay while you wear the HUD." if wanted else "You are not listed."
        )
        return
    lines, listed = service.about(game), service.is_open(game)
    reply.tell(
        f"Open to roleplay: {'; '.join(lines)}." if lines else "Nobody is listed as open to roleplay now."
    )
    if call.step.clicked and game.me.active:
        switch = Option("Take me off", "who off") if listed else Option("List me", "who on")
        call.show(f"You are {'' if listed else 'not '}on the list.", [switch], "who")
    elif not listed:
        reply.tell(f"To be listed, type /{game.settings.channel} who on.")
