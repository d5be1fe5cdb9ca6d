"""Steps that roll on the dice of the character's race, which can then no longer change."""

from collections.abc import Collection, Iterable, Iterator
from typing import Annotated, ClassVar

from hudserver.dice.formula import Formula
from hudserver.dice.notation import Notation
from hudserver.dice.source import Dice
from hudserver.errors import Refusal
from hudserver.features.creation.rules.draft import NEEDS_APPROVAL, Answers, Field, Progress
from hudserver.features.creation.rules.kinds.identity import Profile, Race
from hudserver.features.creation.rules.step import CreationStep
from hudserver.rules.fields import Amount, FixedDice, Spec, ValueKey
from hudserver.rules.names import key_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Mistake, Ref
from hudserver.rules.sheet import Sheet
from hudserver.text import NAME_LENGTH

_GENDER, _BY_DICE = "gender", "random"
# Keys of a roll that are not values. A value's key cannot hold a space.
_GENDER_DIE, _BASE, _CHANGE = "gender die", "race dice", "change by band"


def _dice_of(sheet: Sheet) -> dict[str, Notation]:
    race = sheet.rules.spec.races.get(sheet.character.profile.get("race", ""))
    return race.dice if race else {}


def _roll_each(sheet: Sheet, keys: Collection[str], dice: Dice) -> dict[str, int]:
    notations = _dice_of(sheet)
    if any(key not in notations for key in keys):
        raise Refusal("Choose a race first: it says which dice to roll.")
    return {key: notations[key].roll(dice).total for key in keys}


def _missing_dice(rules: Ruleset, place: str, keys: Collection[str]) -> Iterator[Mistake]:
    for name, race in rules.spec.races.items():
        if missing := [key for key in keys if key not in race.dice]:
            yield Mistake(place, f"Give the dice for {', '.join(missing)} in races.{name}.dice.")


class Span(Spec):
    min: Amount
    max: Amount


class Caution(Spec):
    """The text is shown where the formula comes to more than 0."""

    when: Formula
    text: Annotated[str, Bounds(1, 200)]


class Status(Profile, kw_only=True):
    """A profile with `rolled` values and the race's genders. Outside its `usual` span, a value needs a GM."""

    key: ClassVar[str] = "status"
    rolls: ClassVar[bool] = True
    fixes: ClassVar[tuple[str, ...]] = (Race.key,)

    rolled: Annotated[list[ValueKey], Bounds(1, 30)]
    starting: Annotated[dict[ValueKey, Formula], Bounds(maximum=10)] = {}
    usual: Annotated[dict[ValueKey, Span], Bounds(maximum=10)] = {}
    cautions: Annotated[list[Caution], Bounds(maximum=10)] = []

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        yield from super().mistakes(rules)
        yield from _missing_dice(rules, "rolled", self.rolled)
        if _GENDER in self.entries:
            yield Mistake(f"entries.{_GENDER}", "This step asks for it already. List the race's genders.")

    def rule(self, sheet: Sheet) -> str:
        return "The dice are rolled once, and after that you cannot change race. You choose the rest."

    def roll(self, sheet: Sheet, dice: Dice) -> dict[str, int]:
        rolled, genders = _roll_each(sheet, self.rolled, dice), self._genders(sheet)
        return rolled | ({_GENDER_DIE: dice.roll(len(genders))} if len(genders) > 1 else {})

    def rolled_values(self, rules: Ruleset) -> Collection[str]:
        return self.rolled

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        yield from super().fields(sheet, given)
        if genders := self._genders(sheet):
            options = {key_of(each): (each, "") for each in genders} | {_BY_DICE: ("Random", "a die decides")}
            yield Field(_GENDER, "Gender", "choice", _BY_DICE, options=options)

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        rules, values = sheet.rules, sheet.character.values
        own = [field for field in progress.fields if field.key != _GENDER]
        super().apply(sheet, Progress(progress.key, progress.label, {}, own, progress.answers))
        if genders := self._genders(sheet):
            by_die = genders[(progress.rolled.get(_GENDER_DIE, 1) - 1) % len(genders)]
            chosen = next((each for each in genders if key_of(each) == progress.answers.get(_GENDER)), by_die)
            sheet.character.profile[_GENDER], progress.answers[_GENDER] = chosen, key_of(chosen)
        values |= {key: n for key, n in progress.rolled.items() if key in self.rolled}
        self.fill_unstated(sheet, ())
        for key, span in self.usual.items():
            if not span.min <= sheet.permanent(key) <= span.max:
                message = f"{sheet.reading(key)} is outside {span.min}-{span.max}, so a GM must approve it."
                progress.note(NEEDS_APPROVAL, message, key, "warning")
        for caution in self.cautions:
            if caution.when.evaluate(sheet.permanent) > 0:
                progress.note("caution", caution.text, severity="warning")
        progress.rule = " ".join(
            [progress.rule, *(f"{rules.label(k)}: {values[k]:,}." for k in self.starting)]
        )

    def fill_unstated(self, sheet: Sheet, stated: Collection[str]) -> None:
        for key, formula in self.starting.items():
            if key not in stated:
                rule = sheet.rules.values[key]
                sheet.character.values[key] = min(max(formula.evaluate(sheet.permanent), rule.min), rule.max)

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        return super().infer(sheet, finished) | {_GENDER: finished.character.profile.get(_GENDER, "")}

    def editable(self) -> Iterator[Field]:
        yield from super().editable()
        yield Field(_GENDER, "Gender", "text", maximum=NAME_LENGTH)

    def _genders(self, sheet: Sheet) -> list[str]:
        race = sheet.rules.spec.races.get(sheet.character.profile.get("race", ""))
        return race.genders if race else []


class RaceDice(CreationStep, kw_only=True):
    """Rolls each value of a group. What is stored for a swapped value is whose roll it now has."""

    key: ClassVar[str] = "race_dice"
    rolls: ClassVar[bool] = True
    fixes: ClassVar[tuple[str, ...]] = (Race.key,)
    arranges_dice: ClassVar[bool] = True

    group: Annotated[str, Ref("groups")]
    swaps: bool = False

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        return _missing_dice(rules, "group", self.rolled_values(rules))

    def rule(self, sheet: Sheet) -> str:
        return "Each is rolled once." + (" Then choose two to swap them." if self.swaps else "")

    def roll(self, sheet: Sheet, dice: Dice) -> dict[str, int]:
        return _roll_each(sheet, self.rolled_values(sheet.rules), dice)

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        rules = sheet.rules.in_group(self.group) if self.swaps else []
        options = {rule.key: (rule.label, "") for rule in rules}
        return [
            Field(
                each.key,
                each.label,
                "choice",
                detail="Swap it with which?",
                aliases=each.aliases,
                options=options,
            )
            for each in rules
        ]

    def combined(self, earlier: Answers, answers: Answers) -> Answers:
        sources = dict(earlier)
        for one, other in ((key, str(answer)) for key, answer in answers.items()):
            sources[one], sources[other] = sources.get(other, other), sources.get(one, one)
        return {key: source for key, source in sources.items() if key != source}

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        rules, sources, notations = sheet.rules, progress.texts(), _dice_of(sheet)
        if sorted(sources) != sorted(sources.values()):
            progress.note("swap", f"{progress.label}: each roll can be used only once.")
            sources = {}
        keys = self.rolled_values(rules)
        for key in keys:
            number = progress.rolled.get(sources.get(key, key), rules.values[key].default)
            sheet.character.values[key] = number
            dice = notations.get(key)
            if key in sources and dice and not dice.minimum <= number <= dice.maximum:
                span = f"{dice.minimum} to {dice.maximum}"
                progress.note("swap", f"{rules.label(key)} cannot be {number}: your race has {span}.", key)
        # Where a roll came from is of no use to the player, who is shown the numbers.
        progress.answers.clear()
        progress.summary = ", ".join(map(sheet.reading, keys))

    def rolled_values(self, rules: Ruleset) -> list[str]:
        return [rule.key for rule in rules.in_group(self.group)]


class BandedRoll(CreationStep, kw_only=True):
    """The race's dice for `value`, less `dice` where `by` is under the band and plus them where it is over."""

    key: ClassVar[str] = "banded_roll"
    rolls: ClassVar[bool] = True
    fixes: ClassVar[tuple[str, ...]] = (Race.key, RaceDice.key)

    value: ValueKey
    by: ValueKey
    band: Span
    dice: FixedDice

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        return _missing_dice(rules, "value", [self.value])

    def rule(self, sheet: Sheet) -> str:
        return (
            f"Your race's dice, -{self.dice} for {sheet.rules.label(self.by)} under {self.band.min} or "
            f"+{self.dice} over {self.band.max}. It is rolled once, and ends all swaps."
        )

    def roll(self, sheet: Sheet, dice: Dice) -> dict[str, int]:
        base, level = _roll_each(sheet, [self.value], dice)[self.value], sheet.permanent(self.by)
        sign = (level > self.band.max) - (level < self.band.min)
        change = sign * self.dice.roll(dice).total if sign else 0
        return {
            self.value: max(sheet.rules.values[self.value].min, base + change),
            _BASE: base,
            _CHANGE: change,
        }

    def rolled_values(self, rules: Ruleset) -> Collection[str]:
        return [self.value]

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        rolled = progress.rolled
        if self.value in rolled:
            sheet.character.values[self.value] = rolled[self.value]
        if _BASE in rolled:
            working = f"rolled {rolled[_BASE]}, {rolled.get(_CHANGE, 0):+} for {sheet.reading(self.by)}"
            progress.summary = f"{sheet.reading(self.value)}: {working}"
