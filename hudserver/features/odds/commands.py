"""The chance of a roll, without making it."""

import re

from hudserver.commands.arguments import has_character, read_test
from hudserver.commands.call import Call
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.dice.notation import Notation, leading_dice
from hudserver.features.odds import rules as odds

_AT_LEAST = re.compile(r"^(?:vs\.?|against|target|at least|>=|≥) ?|(?<=\d)(?:\+| or more)$", re.IGNORECASE)
_TYPE_DICE = "Type dice and the number to reach, such as 2d6 8."


@command(
    "odds (NAME [DIFFICULTY] | DICE N)",
    "Tells you the exact chance of a test (odds hacking difficult), or of dice reaching N (odds 2d6 8).",
    aliases=["chance"],
    menu="More/Odds",
    order=90,
)
def show(call: Call) -> None:
    if not call.words:
        if not has_character(call.game):
            call.ask_for_words(_TYPE_DICE)
        dice = Option("Dice", call.step.text, asks=_TYPE_DICE, raw=True)
        call.ask("The odds of what?", [call.option("Test", "test"), dice])
    if found := leading_dice(call.words.text):
        call.words.text = _AT_LEAST.sub("", found[1])
        _of_dice(call, found[0])
    else:
        call.flag("test")
        _of_test(call)


def _of_dice(call: Call, dice: Notation) -> None:
    least = call.number(f"What must {dice} reach?", what="number to reach")
    call.done()
    call.reply.tell(f"{dice} reaches {least:,} or more: {odds.as_text(odds.of_reaching(dice, least))}.")


def _of_test(call: Call) -> None:
    sheet = call.game.own_sheet()
    key, terms = read_test(call, "The odds of what?", sheet)
    call.done()
    attempt = terms.attempt(sheet, key)
    chances = odds.of_test(attempt)
    text = f"{attempt.title}, against {attempt.target}: success {odds.as_text(chances.success)}"
    if chances.critical_success or chances.critical_failure:
        text += f", critical success {odds.as_text(chances.critical_success)}"
        text += f", critical failure {odds.as_text(chances.critical_failure)}"
    call.reply.tell(f"{text}.")
