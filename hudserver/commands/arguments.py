"""Arguments that several commands read: a test with its difficulty, and a pool."""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches

from msgspec.structs import replace

from hudserver.commands.call import OTHER, Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.words import Words, literal, number_in
from hudserver.dice import lookalikes
from hudserver.dice.lookalikes import plain
from hudserver.errors import Refusal
from hudserver.rules.checks import Attempt, prepare, test_for
from hudserver.rules.names import did_you_mean, fold, key_of, label_of, listed
from hudserver.rules.ruleset import Ruleset, ValueRule
from hudserver.rules.sheet import Sheet
from hudserver.rules.terms import MOST_NAME_WORDS, FixedDifficulty, difficulty_words, has_targets, name_key
from hudserver.rules.terms import Terms as Terms
from hudserver.services import hooks
from hudserver.services.game import Game
from hudserver.services.sheets import roster

# These are matched against `lookalikes.plain` text.
_SIGNED = re.compile(r"([+-]) ?(\d+)(?: ?%)?(?:,? |,?$|,?(?=[+-]))")
_TARGET = re.compile(r"(?:vs\.?|against|target) ?(\d{1,6}),?(?: |$)")
_NEARLY_SIGNED = re.compile(r"[+-] ?\d")
_BRACKETED = re.compile(r"[(\[{] ?([^()\[\]{}]+?) ?[)\]}],?(?: |$)")
_JOINED_MODIFIER = re.compile(r"(?<=[^\W\d])(?=[+-]\d|[(\[])")
_ONLY_NUMBERS = re.compile(r"[-+(]?\d")
_ADVANTAGE = re.compile(r"(?:with )?(?:(dis)(?:adv|advantage)?|adv|advantage)[,.]?(?: (?!of\b)|$)")
_LOOSE_DIFFICULTIES = ("easy", "hard", "very")
_MOST_MODIFIERS = 8
_MISSPELT = 0.84
_QUOTES = "\"“'"


def has_character(game: Game) -> bool:
    return game.playing_id is not None


def clicking(call: Call) -> bool:
    """Whether to ask for optional arguments: a click on Yes only confirms what was typed."""
    return call.step.clicked and not call.step.confirmed


def has_tests(rules: Ruleset) -> bool:
    return any(rule.test for rule in rules.values.values())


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
    if key is None and (joint := _JOINED_MODIFIER.search(plain(call.words.text))):
        unread = call.words.text
        call.words.text = f"{unread[: joint.start()]} {unread[joint.start() :]}"
        if (key := call.lookup(rules.value_key)) is None:
            call.words.text = unread
    if key is None:
        _refuse_stray_dice(call.words)
        typed = call.words.take()[:40]
        hint = did_you_mean(typed, [rule.label for rule in rollable(rules)])
        raise Refusal(f"There is nothing called “{typed}” to roll.{hint or ' “sheet” shows what there is.'}")
    test_for(rules, key)
    return key


def _refuse_stray_dice(words: Words) -> None:
    """For text that names no test, but was meant as dice."""
    first = plain(words.peek())[:12]
    if first.isdecimal() and not lookalikes.find(words.text):
        raise Refusal(f"Write dice with a d: 1d{first} is one die of {first} sides, and 2d6 is two of 6.")
    if _ONLY_NUMBERS.match(first) or lookalikes.find(words.text.partition(" ")[0]):
        raise Refusal(f"Start with the dice, as in 1d20+5, 1d20 adv or 3x 2d6. “{first}” is not dice.")


def ask_terms(call: Call, sheet: Sheet, key: str, first: Sequence[Option] = (), targets: bool = True) -> None:
    """Offers the difficulties, if the command has not given one. `targets` shows each one's for this sheet."""
    if call.words:
        return
    test = test_for(sheet.rules, key)
    options = [
        call.option(label_of(name), name, _odds_line(prepare(sheet, key, name))) for name in test.difficulties
    ] or [call.option("Roll", "+0", _odds_line(prepare(sheet, key)))]
    if test.advantage:
        options += advantage_options(call)
    options.append(Option(OTHER, call.step.text, asks="Type a modifier, such as +10 or -15.", raw=True))
    for fixed in _named_difficulties(call.game):
        # One that is for another skill, or from another ladder, is left off the menu.
        with suppress(Refusal):
            attempt = Terms().at(fixed).attempt(sheet, key)
            options.append(call.option(fixed.name, literal(fixed.name), _odds_line(attempt)))
    if not targets:
        options = [replace(each, detail="") for each in options]
    call.ask(f"{sheet.rules.label(key)}: how hard is it?", [*first, *options])


def advantage_options(call: Call) -> list[Option]:
    return [
        call.option("Advantage", "adv", "the better of two rolls"),
        call.option("Disadvantage", "dis", "the worse of two rolls"),
    ]


def read_test(call: Call, prompt: str, sheet: Sheet) -> tuple[str, Terms]:
    """A value and its terms. Only one who is clicking is asked how hard it is."""
    key = read_value(call, prompt, sheet)
    if clicking(call):
        ask_terms(call, sheet, key)
    return key, read_terms(call, sheet.rules)


def read_terms(call: Call, rules: Ruleset, *, named: bool = True) -> Terms:
    """A difficulty, modifiers, a target and a fixed difficulty, in any order. What follows is left unread."""
    terms, words = Terms(), call.words
    fixed = None
    while words:
        text = plain(words.text)
        if (inside := _BRACKETED.match(text)) and starts_terms(inside[1], rules):
            words.text = f"{words.text[inside.start(1) : inside.end(1)]} {words.text[inside.end() :]}".strip()
        elif signed := _SIGNED.match(text):
            if len(terms.modifiers) == _MOST_MODIFIERS:
                raise Refusal(f"A roll can have at most {_MOST_MODIFIERS} modifiers.")
            if amount := number_in(signed[1] + signed[2]):
                terms.modifiers.append(("", amount))
            words.text = words.text[signed.end() :]
            words.refuse_split_number(signed[2])
        elif terms.target is None and has_targets(rules) and (target := _TARGET.match(text)):
            terms.target = int(target[1])
            words.text = words.text[target.end() :]
        elif named and fixed is None and (fixed := _read_fixed(call, rules)):
            continue
        elif terms.difficulty is None and (name := _read_difficulty(call, rules)):
            terms.difficulty = name
        elif advantage := _ADVANTAGE.match(text):
            terms.advantage = max(-1, min(1, terms.advantage + (-1 if advantage[1] else 1)))
            words.text = words.text[advantage.end() :]
        else:
            _refuse_misread_terms(words, rules)
            break
    return terms.at(fixed) if fixed else terms


def _refuse_misread_terms(words: Words, rules: Ruleset) -> None:
    """A roll cannot be taken back, so what was meant as a modifier must not slip through as a comment."""
    first = words.peek()[:12]
    if _NEARLY_SIGNED.match(plain(words.text)):
        raise Refusal(f"A modifier is a whole number such as +10 or -20, and “{first}” is not one.")
    if number_in(plain(words.text).strip("()[]%")) is not None:
        first = first.strip("()[]")
        raise Refusal(f"Give the modifier a sign: +{first} is easier and -{first} is harder.")
    opening = (
        [] if words.text[0] in "\"“'" else [key_of(each.strip(",.!")) for each in words.text.split()[:2]]
    )
    ladder = difficulty_words(rules)
    if opening and (opening[0] in _LOOSE_DIFFICULTIES or any(word in ladder for word in opening)):
        known = listed(
            sorted({name for test in rules.spec.tests.values() for name in test.difficulties}), "or"
        )
        raise Refusal(f"Give one difficulty ({known or '+N or -N'}), and put a comment like that in quotes.")


def starts_terms(text: str, rules: Ruleset) -> bool:
    """Whether the text begins with a modifier, a target, advantage or a difficulty word."""
    if any(pattern.match(plain(text)) for pattern in (_SIGNED, _TARGET, _ADVANTAGE)):
        return True
    return any(key_of(phrase) in difficulty_words(rules) for phrase, _ in Words(text).phrases(3))


def read_pool(call: Call, rules: Ruleset) -> str:
    """The first pool that takes damage, unless another is named. One who is clicking is asked."""
    usual = [key for key, pool in rules.spec.pools.items() if pool.takes_damage] or rules.pools
    if not call.words and (not clicking(call) or len(usual) == 1):
        return usual[0]
    choices = [
        Choice(pool, rules.label(pool), aliases=rules.values[pool].aliases, hidden=pool not in usual)
        for pool in rules.pools
    ]
    return call.choose(f"{listed(map(rules.label, usual), 'or')}?", choices, "pool")


def _read_fixed(call: Call, rules: Ruleset) -> FixedDifficulty | None:
    words = call.words
    if key_of(words.text) in difficulty_words(rules):
        return None
    known = {fixed.key: fixed for fixed in _named_difficulties(call.game)}
    if key := call.lookup(lambda typed: name_key(typed) if name_key(typed) in known else None):
        return known[key]
    if words.text.startswith(literal("")[0]):
        raise Refusal("That fixed difficulty has been removed.")
    # A misspelt name would pass for a comment, and the roll would be made without its difficulty.
    if known and words.text[0] not in _QUOTES:
        for phrase, _ in words.phrases(MOST_NAME_WORDS):
            typed = name_key(phrase[:80])
            if key_of(typed) in difficulty_words(rules):
                break
            if len(typed) > 4 and (alike := get_close_matches(typed, known, 1, _MISSPELT)):
                raise Refusal(f"Did you mean “{known[alike[0]].name}”? If it is a comment, put it in quotes.")
    return None


def _read_difficulty(call: Call, rules: Ruleset) -> str | None:
    # Words from every ladder count, so that one from the wrong ladder is refused, not taken as a comment.
    names = difficulty_words(rules)
    if call.words.text[0] in _QUOTES:
        return None
    if name := call.lookup(lambda typed: key_of(typed) if key_of(typed) in names else None):
        return name
    typed = fold(call.words.peek())[:40]
    if len(typed) > 4 and (alike := get_close_matches(typed, sorted(names), 1, _MISSPELT)):
        raise Refusal(f"Did you mean {alike[0]}? If “{typed}” starts a comment, put the comment in quotes.")
    return None


def _rating(sheet: Sheet, rule: ValueRule) -> str:
    if rule.parent and not sheet.permanent(rule.key):
        return f"on {sheet.reading(rule.parent)}"
    return str(sheet.value(rule.key))


def _odds_line(attempt: Attempt) -> str:
    if attempt.bonus is None:
        return f"target {attempt.target}"
    dice = (
        f"{attempt.dice} {attempt.bonus:+}" if attempt.bonus or not attempt.test.kind else str(attempt.dice)
    )
    return f"{dice} against {attempt.target}" if attempt.has_target else dice


def read_recipients(call: Call, prompt: str) -> list[Sheet]:
    """One character, or everyone near."""
    game = call.game
    if call.flag("near"):
        return [sheet for sheet in roster.nearby(game) if sheet.character.status == "active"]
    return [call.who(prompt, extra=call.everyone_near())]


def _named_difficulties(game: Game) -> list[FixedDifficulty]:
    return [each for find in hooks.named_difficulties for each in find(game)]
