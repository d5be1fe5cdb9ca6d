"""Speaking, emoting and narrating by command. None of it is recorded.

What is typed on the speech channel never comes here: the HUD says that by itself.
"""

from hudserver.commands.call import Call
from hudserver.commands.chat import defused
from hudserver.commands.handlers.rolls import roll_any
from hudserver.commands.message import SPEAKING_VERSION
from hudserver.commands.registry import command
from hudserver.commands.reply import CHAT_BYTES
from hudserver.commands.terminal import COMMAND_LENGTH
from hudserver.commands.voice import speaking_name
from hudserver.errors import Refusal
from hudserver.services.earshot import Volume
from hudserver.services.game import Game
from hudserver.text import checked, quoted, wrapped

# For quotation marks, ellipses and the closing mark, so that `Reply` never has to split a line again.
_FRAME_BYTES = 64
# Square brackets belong to the marks, which a player's words must not be able to close.
_NO_BRACKETS = str.maketrans("[［⟦⁅]］⟧⁆", "(((())))")


def _can_speak(game: Game) -> bool:
    return game.me.hud_version >= SPEAKING_VERSION


@command("say [TEXT]", "Speaks as your character.", menu="More/Say", order=91)
def say(call: Call) -> None:
    prompt = "What does your character say?"
    if call.reply.to.speaks:
        speak(call, prompt)
        return
    opening = f"[speech] {_name(call)} says, "
    for piece in _pieces(call, prompt, opening):
        call.reply.say(f"{opening}{quoted(piece)} [/speech]")


@command(
    "me [TEXT]",
    "Emotes as your character: me lights a cigarette.",
    aliases=["emote", "em"],
    menu="More/Emote",
    order=91,
)
def me(call: Call) -> None:
    prompt = "What does your character do? Their name goes in front."
    if call.reply.to.speaks:
        speak(call, prompt, emote=True)
        return
    opening = f"[emote] {_name(call)}"
    for piece in _pieces(call, prompt, opening):
        gap = "" if piece.startswith(("'s ", "’s ", ", ")) else " "
        call.reply.say(f"{opening}{gap}{piece} [/emote]")


@command(
    "whisper [TEXT]",
    "Whispers as your character, so that it carries 10 metres.",
    menu="More/Voice/Whisper",
    when=_can_speak,
    order=91,
)
def whisper(call: Call) -> None:
    speak(call, "What does your character whisper?", "/w ")


@command(
    "shout [TEXT]",
    "Shouts as your character, so that it carries 100 metres.",
    menu="More/Voice/Shout",
    when=_can_speak,
    order=91,
)
def shout(call: Call) -> None:
    speak(call, "What does your character shout?", "/s ")


@command(
    "narrate [TEXT]",
    "Describes the scene under no name: narrate Rain drums on the roof.",
    menu="More/Voice/Narrate",
    when=_can_speak,
    order=91,
)
def narrate(call: Call) -> None:
    speak(call, "What happens?", "/n ")


@command(
    "whisper roll [DICE | NAME [DIFFICULTY]] [COMMENT]",
    "Rolls so that only those within 10 metres hear it.",
    menu="More/Voice/Whisper a roll",
    when=_can_speak,
    order=92,
)
def whisper_roll(call: Call) -> None:
    _roll_at(call, "whisper")


@command(
    "shout roll [DICE | NAME [DIFFICULTY]] [COMMENT]",
    "Rolls so that everyone within 100 metres hears it.",
    menu="More/Voice/Shout a roll",
    when=_can_speak,
    order=92,
)
def shout_roll(call: Call) -> None:
    _roll_at(call, "shout")


def _roll_at(call: Call, volume: Volume) -> None:
    _require_voice(call)
    call.reply.volume = volume
    roll_any(call, "public", f"{volume.capitalize()} which roll?")


def speak(call: Call, prompt: str, way: str = "", *, emote: bool = False) -> None:
    """Has the HUD say the rest of the command. `way` is what would be typed first on the speech channel."""
    _require_voice(call)
    text = checked(call.text(prompt), "text", COMMAND_LENGTH)
    if text.lower().startswith(("/me ", "/me'")):
        emote, text = True, text[3:]
    name = speaking_name(call.game, call.game.playing(), call.reply.to.hud_name)
    for piece in wrapped(defused(text), CHAT_BYTES):
        lead = ("/me" if piece.startswith("'") else "/me ") if emote else ""
        call.reply.line("speak", name, way + lead + piece)


def _require_voice(call: Call) -> None:
    if not call.reply.to.speaks:
        raise Refusal("This HUD is too old to do that. Ask the sim's staff for the new one.")


def _name(call: Call) -> str:
    return speaking_name(call.game, call.game.playing(), "").translate(_NO_BRACKETS)


def _pieces(call: Call, prompt: str, opening: str) -> list[str]:
    """An older HUD speaks under its own name, so marks set the words apart from a result."""
    text = defused(checked(call.text(prompt), "text", COMMAND_LENGTH).translate(_NO_BRACKETS))
    pieces = wrapped(text, CHAT_BYTES - _FRAME_BYTES - len(opening.encode()))
    return [
        ("… " if position else "") + piece + (" …" if position < len(pieces) - 1 else "")
        for position, piece in enumerate(pieces)
    ]
