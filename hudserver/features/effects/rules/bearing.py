"""Giving and ending effects, and what those on a character mean for it now.

A condition holds an effect's name, length and modifiers. The rest is looked up in the rules, so one that a GM
made up, or that the rules have dropped, has only those.
"""

from collections.abc import Iterator, Mapping

from hudserver.errors import Refusal
from hudserver.features.effects.rules.effect import (
    ACT,
    Effect,
    barred_words,
    effect_label,
    effects_in,
    workings,
)
from hudserver.rules.boosts import Lasting, boost_kind, lasting_on
from hudserver.rules.character import Condition
from hudserver.rules.lengths import LONGEST_SECONDS, MOST_ROUNDS, Length, rounds_left, span_of, time_left
from hudserver.rules.mechanic import Moment
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.text import as_a_name

GIVEN = Phrase("effect_given", "{name} gets {effect}")
ENDED = Phrase("effect_ends", "{effect} ends for {name}")

_PLAIN = Effect()


def _label(sheet: Sheet, key: str) -> str:
    made_up = sheet.character.conditions[EFFECTS.prefix + key].details.get("label")
    return as_a_name(str(made_up)) if made_up else effect_label(sheet.rules, key)


# Kept, because what an effect does each hour has to be applied before it ends.
EFFECTS = boost_kind(
    "effect:",
    lambda sheet, key: sheet.rules.say(ENDED, name=sheet.name, effect=_label(sheet, key)),
    _label,
    kept=True,
)


def rule_of(lasting: Lasting) -> Effect:
    named = lasting.kind is EFFECTS and "label" not in lasting.condition.details
    return effects_in(lasting.sheet.rules).get(lasting.source, _PLAIN) if named else _PLAIN


def borne(sheet: Sheet) -> Iterator[tuple[Lasting, Effect]]:
    return ((each, rule_of(each)) for each in lasting_on(sheet))


def detail(condition: Condition, name: str, usual: int) -> int:
    number = condition.details.get(name)
    return number if isinstance(number, int) else usual


def stacks_of(condition: Condition) -> int:
    return detail(condition, "stacks", 1)


def stacked_label(lasting: Lasting) -> str:
    stacks = stacks_of(lasting.condition)
    return f"{lasting.label} ×{stacks}" if stacks > 1 else lasting.label


def what_it_does(lasting: Lasting) -> str:
    condition = lasting.condition
    return ", ".join(
        workings(lasting.sheet.rules, rule_of(lasting), condition.modifiers, stacks_of(condition))
    )


def described(lasting: Lasting, now: int) -> str:
    """For example “Poisoned (Agility -5) for 1 hour”."""
    does, left = what_it_does(lasting), time_left(lasting.sheet.character, lasting.condition, now)
    return f"{stacked_label(lasting)}{f' ({does})' if does else ''} {left}"


def lay_on(
    sheet: Sheet,
    key: str,
    now: int,
    *,
    giver: Sheet | None = None,
    label: str = "",
    modifiers: Mapping[str, int] | None = None,
    length: Length | None = None,
) -> Lasting:
    """With a `label`, the effect is made up. `modifiers` and `length` are laid over the ruleset's."""
    effect, conditions = _PLAIN if label else effects_in(sheet.rules)[key], sheet.character.conditions
    earlier = conditions.get(EFFECTS.prefix + key)
    condition = (effect.length if length is None else length).start(now)
    stacks = 1
    if earlier and effect.stacking == "extend":
        _extend(condition, earlier, now, fighting=sheet.character.fight is not None)
    elif earlier and effect.stacking == "add":
        stacks = min(stacks_of(earlier) + 1, effect.most_stacks or 1)
    amounts = {**effect.modifiers, **(modifiers or {})}
    condition.modifiers = {name: amount * stacks for name, amount in amounts.items() if amount}
    # An undo goes by this to tell one giving from the next, even within a second.
    condition.details["given"] = detail(earlier, "given", 0) + 1 if earlier else 1
    if stacks > 1:
        condition.details["stacks"] = stacks
    if label:
        condition.details["label"] = label
    if effect.guarded and giver and giver.id != sheet.id:
        condition.details["guard"] = giver.id
    if effect.every == "hour":
        # Giving it again must not put off the hour that is under way.
        condition.details["counted_to"] = detail(earlier, "counted_to", now) if earlier else now
    conditions[EFFECTS.prefix + key] = condition
    return Lasting(sheet, EFFECTS, key, condition)


def _extend(condition: Condition, earlier: Condition, now: int, *, fighting: bool) -> None:
    """Adds what was left, where both are counted in the same way."""
    rounds, earlier_rounds = rounds_left(condition), rounds_left(earlier)
    if rounds is not None and earlier_rounds is not None:
        total = condition.details["rounds"] = min(rounds + earlier_rounds, MOST_ROUNDS)
        whole = Length(rounds=total).start(now).until
        condition.until = whole if fighting else min(whole, condition.until + earlier.until - now)
    elif rounds is None and earlier_rounds is None and not span_of(condition) and not span_of(earlier):
        left = condition.until + earlier.until - now if condition.until and earlier.until else 0
        condition.until = min(left, now + LONGEST_SECONDS)


def give(sheet: Sheet, key: str, moment: Moment, *, giver: Sheet | None = None) -> str:
    """Gives one of the ruleset's effects, and says so. It never refuses and rolls no dice."""
    # The giver may be playing under other rules than the bearer.
    if key not in effects_in(sheet.rules):
        return f"{effect_label(sheet.rules, key)} does nothing to {sheet.name}"
    lasting = lay_on(sheet, key, moment.now, giver=giver)
    return sheet.rules.say(GIVEN, name=sheet.name, effect=described(lasting, moment.now))


def has(sheet: Sheet, key: str) -> bool:
    return EFFECTS.prefix + key in sheet.character.conditions


def end(sheet: Sheet, key: str) -> str:
    """Says that it has ended. Empty where the character did not have it."""
    condition = sheet.character.conditions.get(EFFECTS.prefix + key)
    return Lasting(sheet, EFFECTS, key, condition).end() if condition else ""


def protection(sheet: Sheet) -> int:
    """What effects take off each hit."""
    return sum(effect.protection * stacks_of(each.condition) for each, effect in borne(sheet))


def guardian_id(sheet: Sheet) -> str | None:
    """The character that attacks on this one go to. The caller sees whether it is there and standing."""
    guards = [each.condition for each, effect in borne(sheet) if effect.guarded]
    latest = max((each for each in guards if "guard" in each.details), key=lambda e: e.since, default=None)
    return str(latest.details["guard"]) if latest else None


def after_attacked(sheet: Sheet) -> list[str]:
    """Ends what lasts until the next attack, hit or miss. Call it before giving that attack's own effects."""
    return [each.end() for each, effect in borne(sheet) if effect.ends_when_attacked]


def bar(sheet: Sheet, *words: str) -> str | None:
    """Why an effect keeps the character from acting at all, or from one of these, if one does."""
    for each, effect in borne(sheet):
        if word := next((word for word in (ACT, *words) if word in effect.bars), None):
            return barred_by(each, word)
    return None


def barred_by(lasting: Lasting, word: str) -> str:
    return f"{lasting.sheet.name} is {lasting.label} and cannot {barred_words(word)}."


def require_unbarred(sheet: Sheet, *words: str) -> None:
    if reason := bar(sheet, *words):
        raise Refusal(reason)
