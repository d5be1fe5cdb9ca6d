"""Where a card disagrees with the rules for a new character."""

from collections.abc import Iterator

from hudserver.features.abilities.rules import custom_ability
from hudserver.features.creation.rules.draft import NEEDS_APPROVAL, Problem
from hudserver.features.creation.rules.mechanic import Creation, plan_of
from hudserver.features.notecards.rules.layout import layout_of
from hudserver.features.notecards.rules.reader import Card
from hudserver.features.qualities.rules import is_starter
from hudserver.rules.sheet import Sheet
from hudserver.text import one_line, quoted


def disagreements(card: Card) -> list[str]:
    sheet = card.sheet
    if sheet.rules.find(Creation):
        problems = plan_of(sheet.rules).audit(sheet)
    else:
        problems = [
            Problem("", "", NEEDS_APPROVAL, "These rules have no creation steps to check a card against.")
        ]
    # A derived number that creation's points or ceilings account for is in order.
    unaccounted = any(each.rule in ("budget", NEEDS_APPROVAL) for each in problems)
    faulted = {each.field for each in problems}
    derived = {key: text for key, text in _derived(sheet) if unaccounted or key in faulted}
    # A pool only follows its maximum, so one message does for both.
    told = {*derived, *(pool for pool in sheet.rules.pools if f"{pool}_max" in faulted | derived.keys())}
    messages = [each.message for each in problems if each.rule != "unexplained" or each.field not in told]
    found = [*_numbers(card), *messages, *derived.values(), *_earned(sheet)]
    return list(dict.fromkeys(map(one_line, found)))


def _derived(sheet: Sheet) -> Iterator[tuple[str, str]]:
    for key, rule in sheet.rules.values.items():
        if rule.formula and (extra := sheet.stored(key)):
            has = sheet.value(key)
            yield key, f"{rule.label} is {has:,}, where its formula and bonuses give {has - extra:,}."


def _numbers(card: Card) -> Iterator[str]:
    sheet = card.sheet
    for key, rule in sheet.rules.values.items():
        if key not in card.totals:
            if rule.test and rule.default:
                yield f"The card gives no {rule.label}, so {sheet.value(key):,} stands in."
        elif not rule.min <= (has := sheet.permanent(key)) <= rule.max:
            yield f"{rule.label} is {has:,}, outside the game's limits of {rule.min:,} to {rule.max:,}."


def _earned(sheet: Sheet) -> Iterator[str]:
    """What the creation steps do not look at."""
    if rank := sheet.character.profile.get("rank"):
        yield f"A new character has no rank; the card says {quoted(rank)}."
    tags = layout_of(sheet.rules).tags
    for trait in sheet.character.traits.values():
        if is_starter(sheet.rules, trait):
            continue
        details = {} if trait.details.get("status") == custom_ability.WAITING else trait.details
        if any(details.values()) or set(trait.tags) - set(tags[trait.kind]):
            yield f"{quoted(trait.name)} has more to it than a new character's {trait.kind} does."
        elif tags[trait.kind] and len(trait.tags) != 1:
            yield f"{quoted(trait.name)} must be marked as either {' or '.join(tags[trait.kind])}."
