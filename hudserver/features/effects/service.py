"""A GM gives an effect or ends one."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

from hudserver.errors import Refusal
from hudserver.features.effects.rules import bearing
from hudserver.features.effects.rules.effect import effects_in
from hudserver.rules.boosts import kind_of_boost, lasting_on
from hudserver.rules.character import Condition
from hudserver.rules.lengths import Length
from hudserver.rules.names import key_of
from hudserver.rules.ruleset import maximum_of
from hudserver.rules.sheet import Sheet, names_of, require_active
from hudserver.rules.wording import Phrase
from hudserver.services import groups
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game
from hudserver.services.permissions import require_gm_over
from hudserver.services.refereeing.reversal import Reversal, around_reversal
from hudserver.store.events import Event
from hudserver.text import checked

NAME_CHARACTERS = 40
MOST_AT_ONCE = 20
MOST_MODIFIERS = 10
LARGEST_MODIFIER = 1_000_000

GIVES = Phrase("effect_from_gm", "{giver} gives {name} an effect: {effect}")
ENDS = Phrase("effect_ended_by_gm", "{giver} ends {effect} for {name}")

_OVER = "That effect has run out or been given again since, so there is nothing to undo for {name}."
EFFECT = event_kind("effect", undo=Undo("effect", harm=True, if_nothing_changes=_OVER))
EFFECT_END = event_kind("effect_end", undo=Undo("the ending of effect", harm=True, if_nothing_changes=_OVER))


def give(
    game: Game, sheet: Sheet, name: str, modifiers: Mapping[str, int], length: Length | None = None
) -> Event:
    return give_all(game, [sheet], name, modifiers, length)


def give_all(
    game: Game, sheets: Sequence[Sheet], name: str, modifiers: Mapping[str, int], length: Length | None = None
) -> Event:
    """`name` is the key of one of the ruleset's effects, or else the name of one that is made up."""
    sheets = groups.recipients(sheets)
    effects = [_lay_on(game, sheet, name, modifiers, length) for sheet in sheets]
    # One who had it already may now have more of it, so the result gives what most of them have.
    effect = Counter(effects).most_common(1)[0][0]
    text = sheets[0].rules.say(GIVES, giver=game.actor_name, name=names_of(sheets), effect=effect)
    return game.record(EFFECT, text, about=sheets, facts={"effect": key_of(name)})


def _lay_on(game: Game, sheet: Sheet, name: str, modifiers: Mapping[str, int], length: Length | None) -> str:
    require_gm_over(game, sheet)
    require_active(sheet)
    label = "" if name in effects_in(sheet.rules) else checked(name, "effect's name", NAME_CHARACTERS)
    key = key_of(name)
    if not key:
        raise Refusal("The effect's name cannot be empty.")
    if not bearing.has(sheet, key) and len(lasting_on(sheet)) >= MOST_AT_ONCE:
        raise Refusal(f"{sheet.name} has {MOST_AT_ONCE} effects already. End one first.")
    _check(sheet, modifiers)
    lasting = bearing.lay_on(sheet, key, game.now, label=label, modifiers=modifiers, length=length)
    # Refuses modifiers that would leave a formula with no answer.
    sheet.values()
    return bearing.described(lasting, game.now)


def end(game: Game, sheet: Sheet, condition_key: str) -> Event:
    """Ends an effect, or a boost from an item or an ability."""
    require_gm_over(game, sheet)
    lasting = next((each for each in lasting_on(sheet) if each.key == condition_key), None)
    if lasting is None:
        raise Refusal(f"{sheet.name} has no such effect.")
    text = sheet.rules.say(ENDS, giver=game.actor_name, effect=lasting.label, name=sheet.name)
    lasting.end()
    return game.record(EFFECT_END, text, about=[sheet], facts={"effect": lasting.source})


def _check(sheet: Sheet, modifiers: Mapping[str, int]) -> None:
    if len(modifiers) > MOST_MODIFIERS:
        raise Refusal(f"An effect can change at most {MOST_MODIFIERS} values.")
    for key, amount in modifiers.items():
        if key in sheet.rules.pools:
            raise Refusal(
                f"An effect cannot hold {sheet.rules.label(key)} up or down. "
                f"Name {maximum_of(key)} for its maximum, or use “hurt” or “heal”."
            )
        if abs(amount) > LARGEST_MODIFIER:
            raise Refusal(f"A modifier can be at most {LARGEST_MODIFIER:,} either way.")


@around_reversal
@contextmanager
def _undo_part_spent(reversal: Reversal) -> Iterator[None]:
    """An effect can be taken back although some of its rounds or hours have been counted since."""
    sheet, conditions = reversal.sheet, reversal.sheet.character.conditions
    edits = []
    for edit in reversal.edits:
        now = conditions.get(edit.key) if edit.part == "conditions" and kind_of_boost(edit.key) else None
        if now and edit.after and _giving(now) == _giving(msgspec.convert(edit.after, Condition)):
            edits.append(replace(edit, after=msgspec.to_builtins(now)))
        else:
            edits.append(edit)
    reversal.edits = edits
    had = {each.key: each.label for each in lasting_on(sheet)}
    yield
    has = {each.key: each.label for each in lasting_on(sheet)}
    reversal.notes += [f"without {label}" for key, label in had.items() if key not in has]
    reversal.notes += [f"with {label} again" for key, label in has.items() if key not in had]


def _giving(condition: Condition) -> tuple[int, int]:
    return condition.since, bearing.detail(condition, "given", 0)
