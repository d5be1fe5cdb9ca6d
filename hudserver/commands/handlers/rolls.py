"""Dice and tests."""

from hudserver.commands.arguments import (
    ask_terms,
    has_character,
    has_tests,
    named_value,
    read_terms,
    read_value,
)
from hudserver.commands.call import Call, announce
from hudserver.commands.dice_arguments import read_comment, read_dice
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.dice.notation import Notation
from hudserver.services import rolls
from hudserver.store.events import Visibility

D100 = Notation.parse("1d100")


@command(
    "roll [DICE | NAME [DIFFICULTY | +N | -N]] [COMMENT]",
    "Rolls a d100, any dice (roll 2d10+5, roll 4d6kh3, roll 6d10>=8) or a test (roll perception difficult).",
    aliases=["rolldice", "r", "roll dice"],
    order=10,
)
def roll(call: Call) -> None:
    _roll(call, "public")


def _roll(call: Call, visibility: Visibility) -> None:
    game = call.game
    if dice := read_dice(call) if call.words else D100:
        call.reply.announce(rolls.roll_dice(game, dice, call.words.rest(), visibility))
    else:
        key = named_value(call, game.rules)
        sheet = game.own_sheet()
        attempt = read_terms(call, game.rules).attempt(sheet, key)
        announce(call, rolls.take_test(game, sheet, attempt, read_comment(call), visibility))


@command(
    "test [NAME] [DIFFICULTY]",
    "Rolls a test, asking which and how hard.",
    menu="Roll",
    when=lambda game: has_character(game) and has_tests(game.rules),
    order=10,
)
def test(call: Call) -> None:
    _test(call, "public")


def _test(call: Call, visibility: Visibility) -> None:
    sheet = call.game.own_sheet()
    key = read_value(call, "Roll what?", sheet)
    ask_terms(call, sheet, key)
    attempt = read_terms(call, sheet.rules).attempt(sheet, key)
    announce(call, rolls.take_test(call.game, sheet, attempt, read_comment(call), visibility))


@command("dice [DICE]", "Rolls plain dice, asking which.", menu="Dice", order=11)
def dice(call: Call) -> None:
    _dice(call, "public")


def _dice(call: Call, visibility: Visibility) -> None:
    if not call.words:
        usual = [
            call.option(each, each) for each in ("d100", "d20", "d12", "d10", "d8", "d6", "d4", "2d6", "3d6")
        ]
        call.ask(
            "Roll which dice?",
            [*usual, Option("Other…", call.step.text, asks="Type dice, such as 2d10+5.", raw=True)],
        )
    _roll(call, visibility)


@command(
    "private [DICE | NAME [DIFFICULTY]] [COMMENT]",
    "Rolls dice or a test for your eyes alone. Staff can see the record.",
    aliases=["proll"],
    menu="More/Private roll",
    order=90,
)
def private(call: Call) -> None:
    roll_any(call, "private", "Roll what, for your eyes alone?")


@command(
    "gmroll [DICE | NAME [DIFFICULTY]] [COMMENT]",
    "Rolls dice or a test that only you and the GMs see.",
    menu="More/Roll to GMs",
    order=90,
)
def gmroll(call: Call) -> None:
    roll_any(call, "staff", "Roll what, for the GMs?")


def roll_any(call: Call, visibility: Visibility, prompt: str) -> None:
    """Dice or a test, asking which."""
    if not call.words and has_character(call.game) and has_tests(call.game.rules):
        call.ask(prompt, [call.option("Test", "test"), call.option("Dice", "dice")])
    form = call.flag("test", "dice", "roll") if call.words else "dice"
    {"test": _test, "dice": _dice}.get(form or "", _roll)(call, visibility)
