"""Arguments that several families of commands read: a test with its difficulty, and a pool."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches

from hudserver.commands.call import OTHER, Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.words import number_in
from hudserver.errors import Refusal
from hudserver.rules.names import did_you_mean, fold, key_of, label_of
from hudserver.rules.ruleset import Ruleset, ValueRule
from hudserver.rules.sheet import Sheet
from hudserver.rules.tests import Attempt, prepare, test_for
from hudserver.services.game import Game

_SIGNED = re.compile(r"([+\-−–]) ?(\d+)%?,?(?: |$)")
_TARGET = re.compile(r"(?:vs\.?|against|target) ?(\d{1,6}),?(?: |$)", re.IGNORECASE)
_MOST_MODIFIERS = 8
_MISSPELT = 0.84


@dataclass
class Terms:
    """How hard a test is."""

    difficulty: str | None = None
    modifiers: list[tuple[str, int]] = field(default_factory=list)
    target: int | None = None

    def attempt(self, sheet: Sheet, key: str) -> Attempt:
        return prepare(sheet, key, self.difficulty, self.modifiers, self.target)


def has_character(game: Game) -> bool:
    return game.me.active is not None


def rollable(rules: Ruleset) -> list[ValueRule]:
    return [rule for rule in rules.values.values() if rule.test]


def read_value(call: Call, prompt: str, sheet: Sheet) -> str:
    """The name of something that can be rolled. The menu has what the character is trained in first."""
    rules = sheet.rules
    if not call.words:
        hidden = {key for key, group in rules.spec.groups.items() if group.hide_zero}
        ordered = sorted(rollable(rules), key=lambda rule: rule.group in hidden and not sheet.value(rule.key))
        ordered.sort(key=lambda rule: not (rule.group in hidden and sheet.value(rule.key)))
        call.choose(prompt, [Choice(rule.key, rule.label, _rating(sheet, rule)) for rule in ordered], "skill")
    return named_value(call, rules)


def named_value(call: Call, rules: Ruleset) -> str:
    """Only an exact name counts: a roll cannot be taken back, so a typo is never guessed at."""
    key = call.lookup(rules.value_key)
    if key is None:
        typed = call.words.take()[:40]
        hint = did_you_mean(typed, [rule.label for rule in rollable(rules)])
        raise Refusal(f"There is nothing called “{typed}” to roll.{hint or ' “sheet” shows what there is.'}")
    test_for(rules, key)
    return key


def ask_terms(call: Call, sheet: Sheet, key: str) -> None:
    """Offers the difficulties, if the command has not given one."""
    if call.words:
        return
    test = test_for(sheet.rules, key)
    options = [
        call.option(label_of(name), name, _odds_line(prepare(sheet, key, name))) for name in test.difficulties
    ] or [call.option("Roll", "+0", _odds_line(prepare(sheet, key)))]
    options.append(Option(OTHER, call.step.text, asks="Type a modifier, such as +10 or -15.", raw=True))
    call.ask(f"{sheet.rules.label(key)}: how hard is it?", options)


def read_terms(call: Call, rules: Ruleset) -> Terms:
    """A difficulty, modifiers and a target, in any order. What follows them is left unread."""
    terms, words = Terms(), call.words
    while words:
        if signed := _SIGNED.match(words.text):
            if len(terms.modifiers) == _MOST_MODIFIERS:
                raise Refusal(f"A roll can have at most {_MOST_MODIFIERS} modifiers.")
            if amount := number_in(signed[1] + signed[2]):
                terms.modifiers.append(("", amount))
            words.text = words.text[signed.end() :]
        elif terms.target is None and _has_targets(rules) and (target := _TARGET.match(words.text)):
            terms.target = int(target[1])
            words.text = words.text[target.end() :]
        elif terms.difficulty is None and (name := _read_difficulty(call, rules)):
            terms.difficulty = name
        elif number_in(words.text.removesuffix("%")) is not None:
            number = words.text[:12]
            raise Refusal(f"Give the modifier a sign: +{number} is easier and -{number} is harder.")
        else:
            break
    return terms


def read_pool(call: Call, rules: Ruleset) -> str:
    """The first pool, unless another is named. One who is clicking is asked."""
    if not call.words and (not call.step.clicked or len(rules.pools) == 1):
        return rules.pools[0]
    choices = [Choice(pool, rules.label(pool), aliases=rules.values[pool].aliases) for pool in rules.pools]
    return call.choose("Which?", choices, "pool")


def _read_difficulty(call: Call, rules: Ruleset) -> str | None:
    # Words from every ladder count, so that one from the wrong ladder is refused, not taken as a comment.
    names = {name for test in rules.spec.tests.values() for name in (*test.difficulties, *test.aliases)}
    if call.words.text[0] in "\"“'":
        return None
    if name := call.lookup(lambda typed: key_of(typed) if key_of(typed) in names else None):
        return name
    typed = fold(call.words.peek())[:40]
    if len(typed) > 4 and (alike := get_close_matches(typed, sorted(names), 1, _MISSPELT)):
        raise Refusal(f"Did you mean {alike[0]}? If “{typed}” starts a comment, put the comment in quotes.")
    return None


def _has_targets(rules: Ruleset) -> bool:
    return any(test.compare == "at_least" for test in rules.spec.tests.values())


def _rating(sheet: Sheet, rule: ValueRule) -> str:
    if rule.parent and not sheet.permanent(rule.key):
        return f"on {sheet.reading(rule.parent)}"
    return str(sheet.value(rule.key))


def _odds_line(attempt: Attempt) -> str:
    if attempt.bonus is None:
        return f"target {attempt.target}"
    return f"{attempt.test.dice} {attempt.bonus:+} against {attempt.target}"
