"""The titler: title, colour, state and what it shows."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.display import read_colour, show_titler, worn_titler_lines
from hudserver.commands.handlers.speech import speak
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.rules.colours import colour_name
from hudserver.services.sheets import appearance
from hudserver.services.sheets.appearance import Presence
from hudserver.text import quoted

_PRESENCES: dict[Presence, str] = {"ic": "in character", "ooc": "out of character", "afk": "away"}
_NO_TITLE = ("none", "off", "clear")


@command(
    "titler [on | off]",
    "Opens the titler's menu, or shows or hides the titler.",
    menu="More/Titler",
    order=91,
    personal=True,
)
def titler(call: Call) -> None:
    look = appearance.own_appearance(call.game)
    if not call.words:
        call.ask(
            worn_titler_lines(call.game) or "Your titler is hidden.",
            [
                *(Option(key.upper(), key) for key in _PRESENCES),
                Option("Title", "title"),
                Option("No title", "title none"),
                Option("Colour", "colour"),
                Option("No numbers", "numbers off") if look.numbers else Option("Numbers", "numbers on"),
                Option("Hide", "titler off") if look.shown else Option("Show", "titler on"),
            ],
        )
    look.shown = _read_switch(call, "Show the titler?")
    _changed(call, f"Your titler is {'shown' if look.shown else 'hidden'}.")


@command(
    "title [TEXT | none]",
    "Sets the line under your name on the titler.",
    aliases=["titler title"],
    personal=True,
)
def title(call: Call) -> None:
    text = call.text(f"Type your title, in at most {appearance.TITLE_LENGTH} characters.")
    text = appearance.set_title(call.game, "" if text.lower() in _NO_TITLE else text)
    _changed(call, f"Your title is {quoted(text)}." if text else "You have no title.")


@command(
    "colour [NAME | HEX]",
    "Colours your titler: colour red, colour #ff8800.",
    aliases=["color", "titler colour", "titler color"],
    personal=True,
)
def colour(call: Call) -> None:
    look = appearance.own_appearance(call.game)
    look.colour = read_colour(call, "Which colour for your titler?")
    _changed(call, f"Your titler's colour is {colour_name(look.colour)}.")


@command(
    "numbers [on | off]",
    "Shows or hides the numbers on your titler.",
    aliases=["titler numbers"],
    personal=True,
)
def numbers(call: Call) -> None:
    look = appearance.own_appearance(call.game)
    look.numbers = _read_switch(call, "Show numbers beside the bars?")
    _changed(call, f"Your titler shows bars {'with' if look.numbers else 'without'} numbers.")


@command("ic", "Marks you as in character on your titler.", aliases=["titler ic"], personal=True)
def ic(call: Call) -> None:
    _mark(call, "ic")


@command(
    "ooc [TEXT]",
    "Marks you as out of character on your titler or, with words, says them out of character.",
    aliases=["titler ooc"],
    personal=True,
)
def ooc(call: Call) -> None:
    # The titler's other commands take these two words, so they are not meant to be said aloud.
    if (switch := call.words.text.lower()) in ("on", "off"):
        call.words.take()
        _mark(call, "ooc" if switch == "on" else "ic")
    elif call.words:
        speak(call, "What do you say?", "/o ")
    else:
        _mark(call, "ooc")


@command(
    "afk",
    "Marks you as away. Players cannot make you offers, and their messages wait.",
    aliases=["titler afk"],
    personal=True,
)
def afk(call: Call) -> None:
    _mark(call, "afk")


def _mark(call: Call, presence: Presence) -> None:
    call.done()
    look = appearance.own_appearance(call.game)
    was, look.presence = look.presence, presence
    _changed(call, f"You are marked as {_PRESENCES[presence]}.")
    if presence == "afk":
        call.reply.tell(
            "Until you say “ic” or “ooc”, players cannot make you offers and their messages wait."
        )
    elif was == "afk" and call.game.tx.inbox(call.game.me.key):
        call.reply.then("sync")


def _read_switch(call: Call, prompt: str) -> bool:
    choices = [Choice("on", "On", aliases=["show", "yes"]), Choice("off", "Off", aliases=["hide", "no"])]
    chosen = call.choose(prompt, choices, "setting")
    call.done()
    return chosen == "on"


def _changed(call: Call, text: str) -> None:
    call.reply.tell(text)
    show_titler(call.game, call.reply)
