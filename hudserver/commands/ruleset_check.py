"""Every mistake in an owner's file, including those that only the commands can tell."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from typing import Any

from hudserver.commands.dice_arguments import typed_dice
from hudserver.commands.registry import every_command, take_command
from hudserver.commands.words import Words
from hudserver.errors import Refusal
from hudserver.rules.inventory import item_label
from hudserver.rules.loading import Examined, InvalidRuleset, examine
from hudserver.rules.mistake_text import joined
from hudserver.rules.names import did_you_mean, fold, key_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.ruleset_file import RulesetFile, laid_over, sound_part
from hudserver.rules.schema import MAX_MISTAKES, Mistake, Reader
from hudserver.text import one_line

_ROLLING_COMMANDS = ("roll", "test")
_LONGEST_NAME_WORDS = 6
_MISSPELT = 0.8


@dataclass(frozen=True)
class Inspection:
    file: RulesetFile
    found: Examined


def inspect_file(source: bytes | str) -> Inspection:
    """Refuses only a file that cannot be read far enough to list its mistakes."""
    reader = Reader({})
    file = sound_part(source, reader)
    found = inspect_data(laid_over(file.extends, file.data, reader))
    # A date in place of a required text is one mistake, though the text is then missing too.
    noted = {mistake.key for mistake in reader.mistakes}
    rest = [mistake for mistake in found.mistakes if mistake.key not in noted]
    return Inspection(file, Examined(found.rules, reader.mistakes + rest, found.intact))


def inspect_data(data: dict[str, Any]) -> Examined:
    found = examine(data)
    mistakes = [*found.mistakes, *_clashes(found.rules), *_misspelt_items(found.rules), *_dead_buttons(found)]
    return Examined(found.rules, mistakes or list(_unplayable(found.rules)), found.intact)


def checked_file(source: bytes | str) -> RulesetFile:
    """As `read_ruleset_file`, for a file with no mistake of any kind."""
    inspection = inspect_file(source)
    if inspection.found.mistakes:
        raise InvalidRuleset(inspection.found.mistakes)
    return inspection.file


def _clashes(rules: Ruleset) -> Iterator[Mistake]:
    """Only a new file is refused for these. Rules that a community already plays by go on loading."""
    first: dict[str, str] = {}
    for each in rules.mechanics:
        if each.one_of and (rival := first.setdefault(each.one_of, each.key)) != each.key:
            problem = f"This clashes with mechanics.{rival}: both are rules for {each.one_of}. Keep only one."
            yield Mistake(f"mechanics.{each.key}", problem)


def _unplayable(rules: Ruleset) -> Iterator[Mistake]:
    """As with clashes, only a new file is refused for these."""
    rolled = {rule.test for rule in rules.values.values()}
    for key, test in rules.spec.tests.items():
        if key in rolled and (problem := test.pointless()):
            yield Mistake(f"tests.{key}", problem)
    for each in rules.mechanics:
        yield from each.unplayable(rules)


def _misspelt_items(rules: Ruleset) -> Iterator[Mistake]:
    """A new price under a misspelt key would put a useless item on sale. Only a new file is refused for it."""
    tables = rules.data.get("items")
    if not isinstance(tables, dict):
        return
    bare = {
        key_of(written): written
        for written, item in tables.items()
        if isinstance(item, dict) and [*map(key_of, item)] == ["price"]
    }
    others = [key for key in rules.spec.items if key not in bare]
    names = {name: key for key in others for name in (key, item_label(rules, key))}
    by_letters = {_letters(name): key for name, key in names.items()}
    for key, written in islice(bare.items(), MAX_MISTAKES):
        if alike := get_close_matches(_letters(key), by_letters, 1, _MISSPELT):
            yield Mistake(
                joined("items", written),
                f"This is a new item with a price and nothing else. Did you mean {by_letters[alike[0]]}? "
                "If it is meant to be new, give it a label or a text.",
            )


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


def _dead_buttons(found: Examined) -> Iterator[Mistake]:
    names = (name for each in every_command() for name in (each.name, *each.aliases))
    of_any_game = {name.partition(" ")[0] for name in names}
    for button in found.rules.spec.hud.buttons:
        words = Words(one_line(button.command))
        if found.intact or words.peek().lower() not in of_any_game:
            try:
                _try_command(words, found.rules)
            except Refusal as refusal:
                yield Mistake(f"hud.buttons.{fold(button.label)}.command", str(refusal))


def _try_command(words: Words, rules: Ruleset) -> None:
    if words.text.lower().lstrip("/").startswith("roll-dice"):
        typed_dice(words.text, rules)
    elif take_command(words, rules).name in _ROLLING_COMMANDS and words and not typed_dice(words.text, rules):
        rolled = [key for key, rule in rules.values.items() if rule.test]
        if not any(rules.value_key(name) in rolled for name, _ in words.phrases(_LONGEST_NAME_WORDS)):
            raise Refusal(
                f"There is nothing to roll called “{words.peek()}”.{did_you_mean(words.peek(), rolled)}"
            )
