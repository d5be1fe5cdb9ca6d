"""Typed dice, and the comment on a roll."""

import re
from difflib import get_close_matches

from hudserver.commands.call import Call
from hudserver.dice import lookalikes
from hudserver.dice.notation import Notation, leading_dice
from hudserver.errors import Refusal
from hudserver.rules.ruleset import Ruleset

_AFTER_A_DASH = re.compile(r" - (\w{5,40})$")
_MISSPELT = 0.84
NO_MODIFIERS = "The rules set this roll, so leave that out"


def typed_dice(text: str, rules: Ruleset) -> tuple[Notation, str] | None:
    """The dice that the text starts with, and their comment. Each name in them must be one of the game's values."""
    found = leading_dice(text, rules.value_key)
    for name in sorted(found[0].names) if found else ():
        rules.need_value(name)
    word = _AFTER_A_DASH.search(lookalikes.plain(text))
    if found and word and word[1] == found[1].lower():
        alike = get_close_matches(word[1], rules.values, 1, _MISSPELT)
        if alike:
            raise Refusal(
                f"Did you mean {found[0]}-{alike[0]}? If “{found[1]}” is a comment, put it in quotes."
            )
    return found


def read_dice(call: Call) -> Notation | None:
    """Takes the dice that come next, if any do, and leaves their comment."""
    found = typed_dice(call.words.text, call.game.rules)
    if found is None:
        return None
    dice, call.words.text = found
    return dice


def read_comment(call: Call, advice: str = "Put a +N or -N straight after the name") -> str:
    """The rest of the line, unless part of it looks as if it was meant to change the roll."""
    lookalikes.refuse_in_comment(call.words.text, advice)
    return call.words.rest()
