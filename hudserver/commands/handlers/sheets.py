"""Reading a sheet, and choosing who else may."""

from hudserver.commands.arguments import has_character
from hudserver.commands.call import Call, Choice
from hudserver.commands.registry import command
from hudserver.rules.summary import sheet_lines
from hudserver.services.sheets import sheet_access


@command(
    "sheet [WHO]",
    "Shows you your sheet, or one that is shared with you. A GM can name anyone.",
    aliases=["stats", "status"],
    menu="Sheet",
    when=has_character,
    order=20,
)
def sheet(call: Call) -> None:
    game = call.game
    shown = sheet_access.read(game, call.who("Whose sheet?").id) if call.words else game.own_sheet()
    call.done()
    for line in sheet_lines(shown, game.now):
        call.reply.tell(line)


@command(
    "character share AUDIENCE",
    "Sets who may read your sheet: private (you and staff), players, or anyone with its link.",
    confirm=True,
    menu="Character/Share",
    when=has_character,
    order=64,
    personal=True,
)
def share(call: Call) -> None:
    game, audiences = call.game, sheet_access.AUDIENCES
    own = game.own_sheet()
    call.unchanged(own.id, "You have switched character since that menu opened.")
    now = sheet_access.audience(game, own.id)
    choices = [Choice(key, key.title(), text, hidden=key == now) for key, text in audiences.items()]
    wanted = call.choose(f"Your sheet is for {audiences[now]}. Who may read it?", choices, "audience")
    call.done()
    call.reply.announce(sheet_access.share(game, own, wanted))
    if wanted != sheet_access.PRIVATE:
        call.reply.tell("Its page is", link=sheet_access.url(game, own))
