"""A stronger form that is paid for from a pool of self-control, and the frenzy that follows when it runs out."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar

from hudserver.rules.actions import Action
from hudserver.rules.busy import FIGHTING
from hudserver.rules.character import Condition
from hudserver.rules.conditions import WithMechanic, condition_kind
from hudserver.rules.fields import Amount, Label, PoolKey, Spec, ValueKey
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Mistake, Ref
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.text import duration

# Conditions.
FORM = condition_kind("form", ends=WithMechanic("transformation"))
FRENZY = condition_kind("flipside", ends=WithMechanic("transformation"))
MOST_RECOVERIES_AT_ONCE = 200

TRIES = Phrase(
    "transform", "{name} tries to transform{comment}: {die} on a d{sides} against {control}, {result}"
)
OUTCOMES = {
    "perfect": Phrase("transform_perfect", "a perfect form, {bonus} to all {group}"),
    "success": Phrase("transform_success", "success, {bonus} to all {group}"),
    "failure": Phrase("transform_failure", "failure"),
    "disaster": Phrase("transform_disaster", "a disaster"),
}
REVERTS = Phrase("form_ends", "{name} is no longer transformed")
LOSES_CONTROL = Phrase("frenzy_begins", "{name} goes {frenzy}")
REGAINS = Phrase("frenzy_regains", "{name} regains {amount}: {pool}")
CALMS = Phrase("frenzy_ends", "{name} comes out of {frenzy}")

Bonus = Annotated[int, Bounds(0, 1000)]
Seconds = Annotated[int, Bounds(1, 30 * 86_400)]


class Frenzy(Spec):
    """Each recovery is a die with `recovery_die` sides, times `recovery_multiplier`."""

    recovery_die: ValueKey
    label: Label = "Frenzy"
    bonus: Bonus = 1
    recovery_multiplier: Annotated[int, Bounds(1, 1000)] = 10
    alone_seconds: Seconds = 60


class Transformation(Mechanic, kw_only=True):
    key: ClassVar[str] = "transformation"
    sheet_part: ClassVar[str] = "state"

    pool: PoolKey
    health: PoolKey
    group: Annotated[str, Ref("groups")]
    frenzy: Frenzy
    bonus: Bonus = 1
    perfect_bonus: Bonus = 2
    perfect_up_to: Amount = 1
    kept_percent: Annotated[int, Bounds(0, 100)] = 50
    perfect_gain: Amount = 20
    failure_cost: Amount = 20
    seconds: Seconds = 600

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        if self.pool == self.health:
            yield Mistake("pool", "This must be another pool than health.")

    def attempt(self, sheet: Sheet, moment: Moment, comment: str = "") -> tuple[str, str]:
        """Which of the outcomes it was, and the text to say."""
        rules, sides, control = sheet.rules, max(1, sheet.maximum(self.pool)), sheet.value(self.pool)
        die, before, bonus = moment.dice.roll(sides), f"{rules.label(self.pool)} {control}", 0
        if die == sides:
            outcome = "disaster"
            sheet.add_clamped(self.pool, -control)
        elif die <= self.perfect_up_to or die < control:
            perfect = die <= self.perfect_up_to
            outcome, bonus = ("perfect", self.perfect_bonus) if perfect else ("success", self.bonus)
            left = control * self.kept_percent // 100 + perfect * self.perfect_gain
            sheet.add_clamped(self.pool, left - control)
            form = Condition(moment.now, moment.now + self.seconds, self._raised(sheet, bonus))
            sheet.character.conditions[FORM] = form
        else:
            outcome = "failure"
            sheet.add_clamped(self.pool, -self.failure_cost)
        result = rules.say(OUTCOMES[outcome], bonus=f"{bonus:+}", group=rules.group_label(self.group).lower())
        text = rules.say(
            TRIES, name=sheet.name, comment=comment, die=die, sides=sides, control=before, result=result
        )
        return outcome, f"{text}. {sheet.reading(self.pool)}"

    def revert(self, sheet: Sheet) -> Iterator[str]:
        if sheet.character.conditions.pop(FORM, None) is not None:
            yield sheet.rules.say(REVERTS, name=sheet.name)

    def come_down(self, sheet: Sheet) -> Iterator[str]:
        """Ends both states, and leaves enough control that the frenzy does not start again."""
        yield from self.revert(sheet)
        sheet.add_clamped(self.pool, max(0, 1 - sheet.value(self.pool)))
        if sheet.character.conditions.pop(FRENZY, None) is not None:
            yield sheet.rules.say(CALMS, name=sheet.name, frenzy=self.frenzy.label)

    def recover(self, sheet: Sheet, moment: Moment, times: int = 1) -> Iterator[str]:
        sides, gained = max(1, sheet.steady(self.frenzy.recovery_die)), 0
        for _ in range(times):
            gained += sheet.add_clamped(self.pool, moment.dice.roll(sides) * self.frenzy.recovery_multiplier)
            if self._is_full(sheet):
                break
        yield sheet.rules.say(REGAINS, name=sheet.name, amount=gained, pool=sheet.reading(self.pool))
        yield from self.after_change(sheet, moment)

    def recoveries_due(self, sheet: Sheet, now: int) -> int:
        """How many have come due outside a fight."""
        conditions = sheet.character.conditions
        if FRENZY not in conditions or FIGHTING in conditions:
            return 0
        return max(0, now - conditions[FRENZY].since) // self.frenzy.alone_seconds

    def recover_alone(self, sheet: Sheet, moment: Moment) -> list[str]:
        """Rolls the recoveries. `catch_up` must not, because a refused command would discard the dice."""
        due = min(self.recoveries_due(sheet, moment.now), MOST_RECOVERIES_AT_ONCE)
        if not due:
            return []
        sheet.character.conditions[FRENZY].since += due * self.frenzy.alone_seconds
        return list(self.recover(sheet, moment, due))

    def catch_up(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        conditions = sheet.character.conditions
        if FORM in conditions and FIGHTING not in conditions and conditions[FORM].until <= moment.now:
            yield from self.revert(sheet)
        # If even the lowest rolls would have refilled the pool by now, end the frenzy without rolling.
        least = self.recoveries_due(sheet, moment.now) * self.frenzy.recovery_multiplier
        if least and sheet.value(self.pool) + least >= sheet.maximum(self.pool):
            sheet.add_clamped(self.pool, least)
            yield from self.come_down(sheet)

    def after_change(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        conditions = sheet.character.conditions
        if sheet.value(self.health) <= 0:
            if FORM in conditions or FRENZY in conditions:
                yield from self.come_down(sheet)
        elif FRENZY in conditions:
            if self._is_full(sheet):
                yield from self.come_down(sheet)
        elif sheet.value(self.pool) <= 0 < sheet.maximum(self.pool) and sheet.character.status == "active":
            conditions.pop(FORM, None)
            conditions[FRENZY] = Condition(moment.now, modifiers=self._raised(sheet, self.frenzy.bonus))
            yield sheet.rules.say(LOSES_CONTROL, name=sheet.name, frenzy=self.frenzy.label)

    def bars(self, sheet: Sheet, action: Action) -> str | None:
        if in_frenzy(sheet) and action != Action.FIGHT:
            return f"{sheet.name} is in {self.frenzy.label}, and out of control."
        return None

    def states(self, sheet: Sheet) -> Iterable[str]:
        if in_frenzy(sheet):
            yield self.frenzy.label
        elif FORM in sheet.character.conditions:
            yield "transformed"

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        conditions = sheet.character.conditions
        if form := conditions.get(FORM):
            end = "until the fight ends" if FIGHTING in conditions else f"for {duration(form.until - now)}"
            yield "Transformed", f"{max(form.modifiers.values(), default=0):+} {end}"
        if in_frenzy(sheet):
            yield self.frenzy.label, f"until {sheet.rules.label(self.pool)} is full"

    def _raised(self, sheet: Sheet, bonus: int) -> dict[str, int]:
        return {rule.key: bonus for rule in sheet.rules.in_group(self.group)}

    def _is_full(self, sheet: Sheet) -> bool:
        return sheet.value(self.pool) >= sheet.maximum(self.pool)


def in_frenzy(sheet: Sheet) -> bool:
    return FRENZY in sheet.character.conditions
