"""Speaking and emoting under a character's name. Neither is recorded."""

from hudserver.commands.arguments import has_character
from hudserver.commands.call import Call
from hudserver.commands.chat import defused
from hudserver.commands.registry import command
from hudserver.commands.reply import CHAT_BYTES
from hudserver.commands.terminal import COMMAND_LENGTH
from hudserver.text import checked, quoted, wrapped

# For quotation marks, ellipses and the closing mark, so that `Reply` never has to split a line again.
_FRAME_BYTES = 64
# Square brackets belong to the marks, which a player's words must not be able to close.
_NO_BRACKETS = str.maketrans("[［⟦⁅]］⟧⁆", "(((())))")


@command("say [TEXT]", "Speaks as your character.", menu="More/Say", when=has_character, order=91)
def say(call: Call) -> None:
    opening = f"[speech] {_name(call)} says, "
    for piece in _pieces(call, "What does your character say?", opening):
        call.reply.say(f"{opening}{quoted(piece)} [/speech]")


@command(
    "me [TEXT]",
    "Emotes as your character: me lights a cigarette.",
    aliases=["emote", "em"],
    menu="More/Emote",
    when=has_character,
    order=91,
)
def me(call: Call) -> None:
    opening = f"[emote] {_name(call)}"
    for piece in _pieces(call, "What does your character do? Their name goes in front.", opening):
        gap = "" if piece.startswith(("'s ", "’s ", ", ")) else " "
        call.reply.say(f"{opening}{gap}{piece} [/emote]")


def _name(call: Call) -> str:
    return defused(call.game.own_sheet().name.translate(_NO_BRACKETS))


def _pieces(call: Call, prompt: str, opening: str) -> list[str]:
    text = defused(checked(call.text(prompt), "text", COMMAND_LENGTH).translate(_NO_BRACKETS))
    pieces = wrapped(text, CHAT_BYTES - _FRAME_BYTES - len(opening.encode()))
    return [
        ("… " if position else "") + piece + (" …" if position < len(pieces) - 1 else "")
        for position, piece in enumerate(pieces)
    ]
