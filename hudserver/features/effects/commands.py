"""Giving, ending and listing effects."""

import re
from difflib import get_close_matches

from hudserver.commands.arguments import clicking
from hudserver.commands.call import OTHER, Call, Choice
from hudserver.commands.groups import Group, read_group
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.words import Words, literal, number_in
from hudserver.errors import Refusal
from hudserver.features.effects import service
from hudserver.features.effects.rules.bearing import described
from hudserver.features.effects.rules.effect import effect_label, effects_in, named_effect, summary
from hudserver.rules.boosts import lasting_on
from hudserver.rules.lengths import EXAMPLES, Length
from hudserver.rules.names import did_you_mean, fold
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.traits import signed
from hudserver.services.actor import Role
from hudserver.services.sheets import roster
from hudserver.text import quoted

_SIGNS = "+-−–＋－"
_LENGTHS = ("1 round", "3 rounds", "the scene", "10 minutes", "1 hour", "8 hours", "1 day")
_UNTIL_ENDED = "ever"
_MOST_NAME_WORDS = 6
_MISSPELT = 0.84
# “agility-5” and “agility - 5”, as well as “agility -5”.
_LOOSE_SIGN = re.compile(rf" ?([{re.escape(_SIGNS)}]) ?(?=\d+(?:[ ,]|$))")
# “agility (-5)” and “(agility -5)”.
_BRACKETED = re.compile(rf" ?[(\[] ?([^()\[\]]*[{re.escape(_SIGNS)}] ?\d+) ?[)\]]")


@command("effecting", role=Role.GM, menu="GM/Table/Effects", order=72)
def effecting(call: Call) -> None:
    call.ask("Effects", [Option("Give", "effect"), Option("End", "effect end")])


@command(
    "effect WHO NAME [VALUE +N or -N]... [for LENGTH]",
    "Gives one of the game's effects, or one that you make up: effect Ann poisoned agility -5 for 1h. "
    f"WHO can be a group, as for “award”. LENGTH is like {EXAMPLES}.",
    role=Role.GM,
)
def give(call: Call) -> None:
    group = read_group(call, "Give an effect to whom?", npcs=True)
    rules = group.first.rules
    with group.next_question(call):
        name = _read_name(call, rules)
    call.restate(f"{group.command} {literal(name)}")
    modifiers = _read_modifiers(call, rules)
    length = read_length(call) if call.flag("for") else None
    if length is not None and call.words:
        modifiers |= _read_modifiers(call, rules)
    if length is None and not call.flag("give") and clicking(call):
        _ask_for_more(call, group, name, modifiers)
    call.done()
    call.reply.announce(service.give_all(call.game, group.sheets, name, modifiers, length))


@command(
    "effect end WHO [NAME]",
    "Ends an effect, or a boost from an item or an ability.",
    aliases=["effect remove"],
    role=Role.GM,
)
def end(call: Call) -> None:
    near = () if call.words else filter(lasting_on, roster.within_reach(call.game))
    sheet = call.who("End an effect on whom?", near)
    choices = [
        Choice(literal(each.key), each.label, described(each, call.game.now), [each.key, each.source])
        for each in lasting_on(sheet)
    ]
    if not choices:
        raise Refusal(f"{sheet.name} has no effects.")
    only = len(choices) == 1 and not call.words and not clicking(call)
    chosen = choices[0].key if only else call.choose(f"End which on {sheet.name}?", choices, "effect")
    call.done()
    call.reply.announce(service.end(call.game, sheet, Words(chosen).take()))


@command(
    "effects",
    "Lists this game's effects, and what each does.",
    needs=lambda rules: bool(effects_in(rules)),
)
def list_effects(call: Call) -> None:
    call.done()
    rules = call.game.rules
    for key, effect in effects_in(rules).items():
        call.reply.tell(f"{summary(rules, key)}. {effect.text}".rstrip())


def read_length(call: Call) -> Length:
    """What follows “for”. The longest run of words that is a length is taken."""
    if not call.words:
        other = Option(OTHER, call.step.text, asks=f"Type a length, such as {EXAMPLES}.")
        call.ask("For how long?", [*(call.option(each.capitalize(), each) for each in _LENGTHS), other])
    if call.flag(_UNTIL_ENDED):
        return Length()
    refusals = []
    for phrase, left in call.words.phrases(_MOST_NAME_WORDS):
        try:
            length = Length.parse(phrase)
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            call.words.text = left
            return length
    raise refusals[0]


def _read_name(call: Call, rules: Ruleset) -> str:
    """The key of one of the ruleset's effects, or a new name. Unquoted, that runs up to a modifier or “for”."""
    words, known = call.words, effects_in(rules)
    if not words:
        options = [call.option(effect_label(rules, key), literal(key), summary(rules, key)) for key in known]
        if not options:
            call.text("What is the effect called?")
        call.ask(
            "Which effect?", [*options, Option(OTHER, call.step.text, asks="What is the effect called?")]
        )
    name = words.quoted()
    words.text = _LOOSE_SIGN.sub(r" \1", _BRACKETED.sub(r" \1", words.text)).strip()
    if name is None:
        for phrase, left in words.phrases(_MOST_NAME_WORDS):
            if (key := named_effect(phrase, rules)) and _ends_name(Words(left), rules):
                words.text = left
                return key
        taken = [words.take()]
        while not _ends_name(words, rules):
            taken.append(words.take())
        name = " ".join(taken).rstrip(",:")
        _refuse_misread_name(taken, words, rules)
    return named_effect(name, rules) or name


def _refuse_misread_name(taken: list[str], words: Words, rules: Ruleset) -> None:
    """A misspelt value, or a number without its sign or its “for”, must not pass for part of a name."""
    if taken[0].lower() == "for" or taken[0][:1] in _SIGNS:
        raise Refusal("Give the effect a name first, as in “effect Ann dizzy for 1h”.")
    if number := next((word for word in taken if word[:1].isdigit()), None):
        raise Refusal(
            f"I did not expect {quoted(number[:40])}. Give a modifier its sign, put “for” before a length, "
            "and put a name with a number in it in quotes."
        )
    if words and words.text[0] in _SIGNS and not _value_follows(words, rules):
        if len(taken) > 1:
            raise _no_value(taken[-1], rules)
        raise Refusal(
            f"Say what {quoted(words.peek()[:40])} changes: give a name, then a value and its modifier."
        )

    labels = {fold(label): label for label in (effect_label(rules, key) for key in effects_in(rules))}
    if alike := get_close_matches(fold(" ".join(taken))[:80], labels, 1, _MISSPELT):
        raise Refusal(f"Did you mean {labels[alike[0]]}? For a new effect, put its name in quotes.")


def _value_follows(words: Words, rules: Ruleset) -> bool:
    after = Words(words.text.partition(" ")[2])
    return bool(after) and any(rules.value_key(phrase) for phrase, _ in after.phrases(_MOST_NAME_WORDS))


def _ends_name(words: Words, rules: Ruleset) -> bool:
    """Whether nothing, a length or a modifier comes next."""
    if not words or words.peek().lower() == "for" or words.text[0] in _SIGNS:
        return True
    return any(
        rules.value_key(phrase) and left[:1] and left[0] in _SIGNS
        for phrase, left in words.phrases(_MOST_NAME_WORDS)
    )


def _no_value(typed: str, rules: Ruleset) -> Refusal:
    hint = did_you_mean(typed, [rule.label for rule in rules.values.values()])
    return Refusal(f"{rules.name} has no number called {quoted(typed[:40])}.{hint}")


def _read_modifiers(call: Call, rules: Ruleset) -> dict[str, int]:
    modifiers: dict[str, int] = {}
    words = call.words
    while words and words.peek().lower() not in ("for", "give"):
        if call.flag("and", "with", ","):
            continue
        if call.flag("modifier") and not words:
            values = {key: rule.label for key, rule in rules.values.items() if key not in rules.pools}
            call.choose("What does it change?", values, "number")
        amount = _signed(words)
        key = call.lookup(rules.value_key)
        if key is None:
            raise _no_value(words.take(), rules) if words else Refusal("Say which value that changes.")
        if amount is None and not words and clicking(call):
            options = [call.option(f"{n:+}", f"{n:+}") for n in (1, 2, 5, 10, -1, -2, -5, -10)]
            other = Option(OTHER, call.step.text, asks="Type a modifier, such as +3 or -15.", raw=True)
            call.ask(f"{rules.label(key)}: by how much?", [*options, other])
        if amount is None and (amount := _signed(words)) is None:
            raise Refusal(f"Give {rules.label(key)} a whole number with its sign, such as +2 or -5.")
        if key in modifiers and not call.step.clicked:
            raise Refusal(f"{rules.label(key)} is named twice.")
        modifiers[key] = amount
    return modifiers


def _signed(words: Words) -> int | None:
    amount = number_in(words.peek()) if words and words.text[0] in _SIGNS else None
    if amount is not None:
        words.refuse_split_number(words.take())
    return amount


def _ask_for_more(call: Call, group: Group, name: str, modifiers: dict[str, int]) -> None:
    rules = group.first.rules
    effect = effects_in(rules).get(name)
    title = ", ".join([summary(rules, name) if effect else name, *signed(rules, modifiers)])
    give_now = call.option("Give", "give", "" if effect and effect.lasts else "until it is ended")
    options = [give_now, call.option("Give for…", "for"), call.option("Add modifier", "modifier")]
    call.ask(f"For {group.name}: {title}.", options)
