"""The sentences of results, each of which a ruleset may reword under `[wording]`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from hudserver.loader import load
from hudserver.rules.names import did_you_mean, listed

PHRASES: dict[str, "Phrase"] = {}

_FREE_TEXT = ("comment", "reason")
_MOST_NAMINGS = 3
_BLANK = re.compile(r"\{(\w*)\}")


class Phrase:
    """A sentence with `{blanks}`. Mechanics declare theirs beside the rule that uses them.

    `spare` names further blanks, which the sentence leaves out for brevity and a rewording may use.
    """

    def __init__(self, key: str, template: str, spare: Sequence[str] = ()) -> None:
        self.key = key
        self.template = template
        self.spare = spare
        PHRASES[key] = self


@cache
def every_phrase() -> Mapping[str, Phrase]:
    """A phrase exists once its module is imported, so this imports them all."""
    load("rules")
    load("service")
    return PHRASES


def blanks(template: str) -> set[str]:
    return set(_BLANK.findall(template))


def rewording_faults(phrase: Phrase, template: str) -> Iterator[str]:
    """Why a template cannot stand in for the phrase's own."""
    own, used = [*_BLANK.findall(phrase.template), *phrase.spare], _BLANK.findall(template)
    offered = f" This phrase has {listed(f'{{{name}}}' for name in sorted(set(own))) or 'no blanks'}."
    if stray := re.search(r"[{}]\S{0,20}", _BLANK.sub("", template)):
        yield f"“{stray[0]}” is not a blank. A blank is one word between {{ and }}.{offered}"
    for name in dict.fromkeys(used):
        # Each repeat multiplies the length of a line, the more so where one phrase fills another.
        most = max(own.count(name), _MOST_NAMINGS if name == "name" else 1)
        if name not in own:
            yield f"There is no blank {{{name}}}.{did_you_mean(name, own)}{offered}"
        elif used.count(name) > most:
            yield f"{{{name}}} is used {used.count(name)} times. The most is {most}."
    if stray or set(used) - set(own):
        return
    if "result" in own and "result" not in used:
        yield "Keep {result}, or nobody will hear what was rolled."
    for name in (name for name in _FREE_TEXT if name in used):
        if late := [after for after in own[own.index(name) + 1 :] if after in used[: used.index(name)]]:
            yield f"Put {{{name}}} before {{{late[-1]}}}, so that a player's words cannot pass for a result."


def filled(template: str, fields: Mapping[str, object]) -> str:
    return _for_percent_sign(template) % fields


@lru_cache(maxsize=4096)
def _for_percent_sign(template: str) -> str:
    # Not str.format: a template comes from an uploaded file, and must not reach into objects.
    return _BLANK.sub(r"%(\1)s", template.replace("%", "%%"))


DICE = Phrase("dice", "{name} rolls {dice}{comment}: {result}")
TEST = Phrase("test", "{name} rolls {test}{comment}: {result}")
UNDER = Phrase("under", "{die} against {target}, {outcome}")
AT_LEAST = Phrase("at_least", "{die} {added} = {total} against {target}, {outcome}")
AGAINST = Phrase("against", "{total} against {target}, {outcome}")
IN_BAND = Phrase("in_band", "{total}, {outcome}")
REROLLED = Phrase("rerolled", "{ties}, a tie, then {result}")
TIE = Phrase("tie", "a tie")
SUCCESS = Phrase("success", "success")
FAILURE = Phrase("failure", "failure")
CRITICAL_SUCCESS = Phrase("critical_success", "critical success")
CRITICAL_FAILURE = Phrase("critical_failure", "critical failure")
DAMAGE = Phrase("damage", "{name} takes {amount} damage: {pool}")
HEAL = Phrase("heal", "{name} is healed by {amount}: {pool}")
