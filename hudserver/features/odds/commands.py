"""The chance of a roll, without making it."""

import re
from contextlib import suppress
from dataclasses import replace

from hudserver.commands.arguments import has_character, has_tests, read_test
from hudserver.commands.call import Call
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.dice.notation import BadDice, Lookup, Notation, split_dice
from hudserver.errors import Refusal
from hudserver.features.odds import rules as odds
from hudserver.rules.names import label_of
from hudserver.services.rolls import lookup_for

_AT_LEAST = re.compile(r"^(?:vs\.?|against|target|at least|>=|≥) ?|(?<=\d)(?:\+| or more)$", re.IGNORECASE)
_PLAIN_TOTAL = re.compile(r"(.+?) ?(?:>=|≥) ?(-?[0-9]{1,12})")
_TYPE_DICE = "Type dice and the number to reach, such as 2d6 8."


@command(
    "odds (NAME [DIFFICULTY] | DICE [N])",
    "Tells you the exact chance of a test (odds hacking difficult), or of dice (odds 2d6 8, odds 6d10>=8).",
    aliases=["chance"],
    menu="More/Odds",
    order=90,
)
def show(call: Call) -> None:
    if not call.words:
        if not (has_character(call.game) and has_tests(call.game.rules)):
            call.ask_for_words(_TYPE_DICE)
        dice = Option("Dice", call.step.text, asks=_TYPE_DICE, raw=True)
        call.ask("The odds of what?", [call.option("Test", "test"), dice])
    if not _of_dice(call):
        call.flag("test")
        _of_test(call)


def _of_dice(call: Call) -> bool:
    """Whether the words were dice."""
    summed = _as_total(call.words.text)
    try:
        found = split_dice(call.words.text, call.game.rules.value_key)
    except BadDice:
        if summed is None:
            raise
        call.reply.tell(_reaching(*summed))
        return True
    if found is None:
        return False
    dice, call.words.text = replace(found[0], repeats=1), _AT_LEAST.sub("", found[1])
    lookup = lookup_for(call.game.playing() if dice.names else None)
    dice.check(lookup)
    each = "Each roll of " if found[0].repeats > 1 else ""
    if dice.meets_goal(0, lookup) is not None and (dice.goal or not call.words):
        call.done()
        chance = odds.as_text(odds.of_success(dice, lookup))
        text = _reaching(*summed) if summed else f"{dice} succeeds: {chance}."
    elif dice.counts_successes and not call.words:
        text = f"{dice} gives {odds.ladder_text(odds.of_each_count(dice, lookup))}."
        if summed and summed[1] > summed[0].minimum:
            with suppress(BadDice):
                text += f" Added up instead, {_reaching(*summed)}"
    else:
        least = call.number(f"What must {dice} reach?", what="number to reach")
        call.done()
        text = _reaching(dice, least, lookup)
    call.reply.tell(each + text)
    return True


def _as_total(text: str) -> tuple[Notation, int] | None:
    """Nothing is rolled here, so "2d6>=8" can be answered as a total, though `roll` would ask for brackets."""
    with suppress(BadDice):
        if (
            (found := _PLAIN_TOTAL.fullmatch(text))
            and (dice := Notation.parse(found[1])).terms
            and not dice.goal
        ):
            return replace(dice, repeats=1), int(found[2])
    return None


def _reaching(dice: Notation, least: int, lookup: Lookup | None = None) -> str:
    what = " successes" if dice.counts_successes else ""
    return f"{dice} reaches {least:,} or more{what}: {odds.as_text(odds.of_reaching(dice, least, lookup))}."


def _of_test(call: Call) -> None:
    sheet = call.game.own_sheet()
    key, terms = read_test(call, "The odds of what?", sheet)
    call.done()
    attempt = terms.attempt(sheet, key)
    if not attempt.has_target:
        raise Refusal(f"{attempt.title} has no number to reach. Give one, as in “odds {key} vs 12”.")
    chances = odds.of_test(attempt)
    text = f"{attempt.title}, against {attempt.target}: success {odds.as_text(chances.success)}"
    if bands := odds.of_each_band(attempt):
        shares = (f"{label_of(name).lower()} {odds.as_text(chance)}" for name, chance in bands.items())
        text = f"{attempt.title}: {', '.join(shares)}"
    if chances.critical_success or chances.critical_failure:
        text += f", critical success {odds.as_text(chances.critical_success)}"
        text += f", critical failure {odds.as_text(chances.critical_failure)}"
    call.reply.tell(f"{text}.")
