"""Reading a sheet."""

from hudserver.commands.arguments import has_character
from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.rules.summary import sheet_lines
from hudserver.services import roster


@command(
    "sheet [WHO]",
    "Shows you your sheet. A GM can name anyone.",
    aliases=["stats"],
    menu="Sheet",
    when=has_character,
    order=20,
)
def sheet(call: Call) -> None:
    game = call.game
    shown = roster.read_sheet(game, call.who("Whose sheet?").id) if call.words else game.own_sheet()
    call.done()
    for line in sheet_lines(shown, game.now):
        call.reply.tell(line)
