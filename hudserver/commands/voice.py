"""The name that a HUD's speech comes under."""

from hudserver.commands.chat import defused
from hudserver.commands.reply import Reply
from hudserver.rules.names import fold
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game

# Greek and Cyrillic letters, digits and strokes that are drawn like these Latin letters.
_LOOK_ALIKES = str.maketrans("авеѕіјкмнорстухԁһαβεζηικμνορτυχ01l|", "abesijkmhopctyxdhabezhikmnoptyxoiii")


def speaking_name(game: Game, sheet: Sheet | None, hud_name: str) -> str:
    """A character's, or a visitor's own. It is never the HUD's name, which is kept for results."""
    name = defused(sheet.name if sheet else game.me.label)
    return f"{name} (speaking)" if hud_name and _outline(name) == _outline(hud_name) else name


def show_voice(game: Game, reply: Reply) -> None:
    if reply.to.speaks:
        channel = 0 if game.me.suspended(game.now) else game.settings.speaking_channel
        reply.line("voice", channel, speaking_name(game, game.sheet_of(game.me.key), reply.to.hud_name))


def _outline(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name).translate(_LOOK_ALIKES)))
