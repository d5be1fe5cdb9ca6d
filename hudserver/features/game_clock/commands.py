"""Reading and advancing the game clock."""

from hudserver.commands.arguments import clicking
from hudserver.commands.call import Call, Choice
from hudserver.commands.registry import command
from hudserver.features.game_clock import service as game_clock
from hudserver.features.game_clock.rules import GameClock
from hudserver.services.actor import Role
from hudserver.text import counted

_USUAL = ((1, "hour"), (2, "hour"), (4, "hour"), (8, "hour"), (1, "day"), (7, "day"), (1, "year"))


@command("clock", "Tells the game time, which GMs advance.", needs=GameClock, menu="More/Game time", order=91)
def show(call: Call) -> None:
    call.done()
    game = call.game
    call.reply.tell(f"In the game it is {game.rules.need(GameClock).reading(game.community.game_hours)}.")


@command(
    "clock advance N [HOURS | DAYS | YEARS]",
    "Moves game time on for the whole community, including those who are offline. It never goes back.",
    role=Role.GM,
    needs=GameClock,
    menu="GM/Table/Pass time",
    order=73,
)
def advance(call: Call) -> None:
    game = call.game
    if not call.words and clicking(call):
        call.ask(
            "How much time passes?", [call.option(counted(n, unit), f"{n} {unit}") for n, unit in _USUAL]
        )
    count = call.number("How many hours pass?", (1, 2, 4, 8, 24), "number of hours")
    units = [Choice(unit, f"{unit}s", aliases=[unit[0]]) for unit in game.rules.need(GameClock).hours_in]
    unit = call.choose("In what?", units, "unit of time") if call.words else "hour"
    call.done()
    event, effects = game_clock.advance(game, count, unit)
    if call.step.clicked or call.step.typed:
        victims = game_clock.victims(game, event)
        warning = (
            f"This would kill {victims}, for lack of treatment." if victims else "Nobody would die of it."
        )
        call.confirm(f"Pass {counted(count, unit)} for everyone?", warning)
    call.reply.announce(event)
    for effect in effects:
        call.reply.tell(f"{effect.text}.")
