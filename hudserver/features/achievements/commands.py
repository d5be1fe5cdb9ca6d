"""Achievements."""

from hudserver.commands.arguments import read_recipients
from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.achievements import service as achievements
from hudserver.features.achievements.rules import Achievements
from hudserver.rules.sheet import names_of
from hudserver.services.actor import Role


@command("achievement", role=Role.GM, needs=Achievements, menu="GM/Rewards/Achievement", order=82)
def choose(call: Call) -> None:
    actions = {"grant": "Grant", "remove": "Remove"}
    (grant if call.choose("Achievements", actions, "action") == "grant" else remove)(call)


@command(
    "achievement grant WHO TITLE",
    "Puts an achievement on a sheet, or with “near” for WHO on everyone's in chat range.",
    role=Role.GM,
    needs=Achievements,
)
def grant(call: Call) -> None:
    sheets = read_recipients(call, "Who has earned it?")
    titles = call.game.rules.need(Achievements).titles
    title = call.text(f"Name the achievement for {names_of(sheets) or 'nobody'}.", titles)
    call.reply.announce(achievements.grant(call.game, sheets, title))


@command(
    "achievement remove WHO TITLE", "Takes an achievement off a sheet.", role=Role.GM, needs=Achievements
)
def remove(call: Call) -> None:
    sheet = call.who("Whose achievement?")
    held = call.game.rules.need(Achievements).held(sheet)
    if not held:
        raise Refusal(f"{sheet.name} has no achievements.")
    title = call.text(f"Remove which from {sheet.name}?", held)
    call.reply.announce(achievements.remove(call.game, sheet, title))
