"""The mechanic that every game has: effects on the sheet, in time and in a fight's turns."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from hudserver.features.effects.rules import bearing, passing
from hudserver.features.effects.rules.divisors import unsafe_divisions
from hudserver.features.effects.rules.effect import ACT, BARRED, Effect, EffectTable
from hudserver.features.scenes.rules.fights import Arena, TurnRules
from hudserver.rules.actions import Action
from hudserver.rules.boosts import Lasting, lasting_on
from hudserver.rules.lengths import FIGHT, brief_time_left, has_run_out, rounds_left, span_of
from hudserver.rules.mechanic import Moment
from hudserver.rules.names import did_you_mean, key_of, listed
from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.rules.schema import Mistake
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

LOSES_TURN = Phrase("effect_loses_turn", "{name} is {effect} and loses the turn")


class Effects(EffectTable, TurnRules, kw_only=True):
    key: ClassVar[str] = "effects"
    sheet_part: ClassVar[str] = "state"
    tables: ClassVar[tuple[str, ...]] = ("effects",)
    always_on: ClassVar[bool] = True

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        # An effect can also bar, by its key, any of the actions that a ruleset names.
        actions = rules.data.get("actions")
        words = [*BARRED, *(map(key_of, actions) if isinstance(actions, dict) else ())]
        for key, effect in self.effects.items():
            for place, problem in _faults(effect, rules, words):
                yield Mistake(f"effects.{key}.{place}", problem)

    def unplayable(self, rules: Ruleset) -> Iterable[Mistake]:
        # A file with neither table may be older than this check, and must still be accepted.
        return unsafe_divisions(rules) if self.effects or rules.data.get("actions") else ()

    def catch_up(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        return passing.time_passes(sheet, moment)

    def after_change(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        passing.note_hours_counted(sheet, moment.now)
        return ()

    def bars(self, sheet: Sheet, action: Action) -> str | None:
        for each, effect in bearing.borne(sheet) if self.effects else ():
            for word in effect.bars:
                if action in BARRED.get(word, ()):
                    return bearing.barred_by(each, word)
        return None

    def states(self, sheet: Sheet) -> Iterable[str]:
        return [each.label.lower() for each in lasting_on(sheet) if each.kind is bearing.EFFECTS]

    def timed_states(self, sheet: Sheet, now: int) -> Iterable[str]:
        for each in lasting_on(sheet):
            label, left = bearing.stacked_label(each).lower(), brief_time_left(each.condition, now)
            yield f"{label} ({left})" if left else label

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        # Time is not applied to the dead, who may still hold effects that have run out.
        running = [
            each for each in lasting_on(sheet) if not has_run_out(sheet.character, each.condition, now)
        ]
        if texts := [bearing.described(each, now) for each in running]:
            yield "In effect", "; ".join(texts)

    def revive(self, sheet: Sheet) -> None:
        for each, effect in bearing.borne(sheet):
            if effect.damage or "fight" in effect.bars:
                each.end()

    def turn_begins(self, arena: Arena, sheet: Sheet) -> Iterable[str]:
        stunned = self.takes_turn_from(arena, sheet)
        notes = passing.turn_begins(sheet, arena.moment, unsaid=_stunning(sheet) if stunned else ())
        return [*notes, *self._lose_turn(arena, sheet)] if stunned else notes

    def takes_turn_from(self, arena: Arena, sheet: Sheet) -> bool:
        # If nobody could ever act, turns would go round for ever. The fighter is then left to pass or yield.
        return bool(_stunning(sheet)) and any(
            all(rounds_left(each.condition) is not None for each in _stunning(fighter))
            for fighter in arena.standing()
        )

    def take_turn(self, arena: Arena, sheet: Sheet) -> Iterable[str]:
        for each in _stunning(sheet):
            passing.count_round(each, arena.moment.now)
        return self._lose_turn(arena, sheet)

    def turn_ends(self, arena: Arena, sheet: Sheet) -> Iterable[str]:
        return passing.turn_ends(sheet)

    def leaves_fight(self, sheet: Sheet) -> Iterable[str]:
        return [
            each.end()
            for each in lasting_on(sheet)
            if rounds_left(each.condition) is not None or span_of(each.condition) == FIGHT
        ]

    def leaves_scene(self, sheet: Sheet) -> Iterable[str]:
        return [each.end() for each in lasting_on(sheet) if span_of(each.condition)]

    def _lose_turn(self, arena: Arena, sheet: Sheet) -> list[str]:
        arena.fight.up[sheet.id] = 0
        return [
            arena.rules.say(LOSES_TURN, name=sheet.name, effect=listed(e.label for e in _stunning(sheet)))
        ]


def _stunning(sheet: Sheet) -> list[Lasting]:
    return [each for each, effect in bearing.borne(sheet) if ACT in effect.bars]


def _faults(effect: Effect, rules: Ruleset, words: list[str]) -> Iterator[tuple[str, str]]:
    for pool in filter(effect.modifiers.__contains__, rules.pools):
        yield f"modifiers.{pool}", f"To change its maximum, name {maximum_of(pool)}. To drain it, use damage."
    for word in effect.bars:
        if word not in words:
            hint = did_you_mean(word, words) or f" Choose from {listed(words)}."
            yield "bars", f"“{word}” is not something that can be barred.{hint}"
    if effect.damage and effect.heals:
        yield "heals", "An effect cannot both do damage and heal. Make it two."
    for place, dice in (("damage", effect.damage), ("heals", effect.heals)):
        if dice and effect.pool_in(rules) is None:
            yield place, "No pool takes damage in this game. Name one with pool."
        elif dice and effect.every == "hour" and (dice.names or not 0 < dice.minimum == dice.maximum):
            yield place, "By the hour, this must be a whole number above 0. Dice are rolled only each turn."
    if effect.stacking == "add" and effect.most_stacks is None:
        yield "most_stacks", "Say how many times it can add up, as in most_stacks = 2."
    elif effect.stacking != "add" and effect.most_stacks:
        yield "most_stacks", 'This counts only with stacking = "add".'
    if effect.stacking == "extend" and not (effect.length.seconds or effect.length.rounds):
        yield "stacking", 'Only a time or rounds can be extended. Give one, as in lasts = "3 rounds".'
