"""A ruleset's steps in order, and what they make of a draft, a preset or a finished sheet."""

from collections.abc import Iterator
from dataclasses import dataclass

from hudserver.dice.source import Dice
from hudserver.features.creation.rules.draft import Answer, Answers, Draft, Field, Outcome, Problem, Progress
from hudserver.features.creation.rules.step import CreationStep
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.rules.names import key_of, label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet, default_sheet
from hudserver.rules.spec import Preset
from hudserver.rules.traits import find_trait
from hudserver.text import quoted

NAME_STEP = "name"


@dataclass(frozen=True)
class CreationPlan:
    rules: Ruleset
    steps: dict[str, CreationStep]

    def work_out(self, draft: Draft) -> Outcome:
        """The sheet so far, and each step's fields, points and problems. No draft is refused."""
        sheet = default_sheet(self.rules)
        steps = {key: self._take(key, sheet, draft) for key in self.steps}
        sheet.fill_pools()
        return Outcome(sheet, steps)

    def roll(self, draft: Draft, step: str, dice: Dice) -> dict[str, int]:
        sheet = default_sheet(self.rules)
        for key in list(self.steps)[: list(self.steps).index(step)]:
            self._take(key, sheet, draft)
        return self.steps[step].roll(sheet, dice)

    def fixed_by(self, draft: Draft, step: str) -> dict[str, Answers]:
        """The choices that rolling a step would newly fix."""
        earlier = list(self.steps)[: list(self.steps).index(step)]
        return {
            key: dict(draft.choices.get(key, {}))
            for key in earlier
            if self.steps[key].key in self.steps[step].fixes and key not in draft.fixed
        }

    def fit(self, draft: Draft) -> None:
        """Cuts a preset's choices back to what the draft's dice allow."""
        sheet = default_sheet(self.rules)
        for key, step in self.steps.items():
            if key in draft.choices:
                draft.choices[key] = step.fitted(sheet, draft.choices[key])
            self._take(key, sheet, draft)

    def seeded(self, preset: Preset) -> Draft:
        """A preset's race and values each go to the first step that asks for them."""
        loose = loose_answers(preset)
        sheet, draft = default_sheet(self.rules), Draft()
        draft.choices = {key: dict(answers) for key, answers in preset.choices.items()}
        for key, step in self.steps.items():
            asked = [field.key for field in step.fields(sheet, {})]
            found = {name: loose.pop(name) for name in asked if name in loose}
            if found := step.from_preset(self.rules, preset) | found:
                draft.choices[key] = found | draft.choices.get(key, {})
            self._take(key, sheet, draft)
        return draft

    def reseeded(self, draft: Draft, preset: Preset) -> dict[str, Answers]:
        """A preset's choices, with who the player said that the character is. Another preset's words give way."""
        choices = self.seeded(preset).choices
        offered = [self.seeded(each).choices for each in self.rules.spec.presets.values()]
        for key in (key for key, step in self.steps.items() if step.personal):
            for name, answer in draft.choices.get(key, {}).items():
                is_a_presets = any(each.get(key, {}).get(name) == answer for each in offered)
                if not (is_a_presets and name in choices.get(key, {})):
                    choices.setdefault(key, {})[name] = answer
        return choices

    def reopened(self, imported: Sheet) -> Draft:
        """The draft for revising a sheet whose dice nobody saw. Its own numbers stand in for the rolls."""
        rolled = {
            key: {name: imported.stored(name) for name in step.rolled_values(self.rules)}
            for key, step in self.steps.items()
            if step.rolls
        }
        return self.inferred(imported, rolled)

    def inferred(self, finished: Sheet, rolled: dict[str, dict[str, int]] | None = None) -> Draft:
        """The draft that comes nearest to a finished sheet."""
        sheet, draft = default_sheet(self.rules), Draft(rolled=rolled or {})
        aims = {}
        for key, step in reversed(self.steps.items()):
            aims[key], finished = finished, step.taken_back(finished)
        for key, step in self.steps.items():
            draft.choices[key] = step.infer(sheet, aims[key])
            self._take(key, sheet, draft)
        return draft

    def audit(self, finished: Sheet) -> list[Problem]:
        """Every way in which a finished sheet is not one that these steps could have made."""
        outcome = self.work_out(self.inferred(finished))
        return [*outcome.problems(), *_unexplained(finished, outcome.sheet)]

    def editable(self) -> dict[str, Field]:
        return {field.key: field for step in self.steps.values() for field in step.editable()}

    def _take(self, key: str, sheet: Sheet, draft: Draft) -> Progress:
        step, given = self.steps[key], draft.fixed.get(key, draft.choices.get(key, {}))
        progress = Progress(key, step.label or label_of(key), draft.rolled.get(key, {}))
        progress.rule = step.rule(sheet)
        if step.rolls and key not in draft.rolled:
            progress.awaits_dice = True
            progress.note("unrolled", f"{progress.label}: the dice are not rolled.", severity="unfinished")
            return progress
        progress.fields = list(step.fields(sheet, given))
        known = {field.key for field in progress.fields}
        for name in (name for name, answer in given.items() if answer and name not in known):
            message = f"{progress.label} has no {quoted(label_of(name[:40]))}. {progress.rule}"
            progress.note("unknown", message.strip(), name)
        for field in progress.fields:
            if (answer := _checked(field, given.get(field.key), progress)) is not None:
                progress.answers[field.key] = answer
        step.apply(sheet, progress)
        return progress


def loose_answers(preset: Preset) -> Answers:
    return {**preset.values, **({"race": preset.race} if preset.race else {})}


def _checked(field: Field, answer: Answer | None, progress: Progress) -> Answer | None:
    """A number out of range is still used, so that totals show what was asked for."""
    if isinstance(answer, str):
        answer = field.tidied(answer) or None
    answer = field.default if answer is None else answer
    if answer is None:
        if field.required:
            progress.note("required", f"{field.label} is not filled in.", field.key, "unfinished")
        return None
    if field.kind == "number":
        if not isinstance(answer, int):
            progress.note("type", f"{field.label} must be a whole number.", field.key)
            return field.default if isinstance(field.default, int) else None
        if not field.minimum <= answer <= field.maximum:
            rule = field.rule or f"It must be from {field.minimum} to {field.maximum}."
            progress.note("range", f"{field.label} cannot be {answer}. {rule}", field.key)
        return answer
    text = str(answer)
    if field.kind == "choice":
        if key_of(text) in field.options:
            return key_of(text)
        offered = listed([label for label, _ in field.options.values()][:12], "or")
        progress.note("choice", f"{field.label} cannot be {quoted(text[:40])}. Choose {offered}.", field.key)
        return None
    if len(text) > field.maximum:
        message = f"{field.label} can be at most {field.maximum:,} characters; this has {len(text):,}."
        progress.note("length", message, field.key)
    return text[: field.maximum]


def _unexplained(finished: Sheet, made: Sheet) -> Iterator[Problem]:
    rules, gear = finished.rules, finished.rules.find(Gear)
    # A card need not claim the starting money.
    unclaimed = {gear.currency: gear.starting_money} if gear else {}
    for key in rules.values:
        has, allowed = finished.permanent(key), made.permanent(key)
        if has > allowed or (has < allowed - unclaimed.get(key, 0) and key not in rules.pools):
            message = f"{rules.label(key)} is {has:,}, where the creation rules give {allowed:,}."
            yield Problem("", key, "unexplained", message)
    for key, trait in finished.character.traits.items():
        if (allowed_trait := find_trait(made, trait.kind, trait.name)) is None:
            message = f"A new character has no room for the {trait.kind} {quoted(trait.name)}."
            yield Problem("", key, "unexplained", message)
        elif trait.modifiers and trait.modifiers != allowed_trait.modifiers:
            yield Problem("", key, "unexplained", f"Only a GM can give {quoted(trait.name)} modifiers.")
    for key, item in finished.character.items.items():
        if key not in made.character.items:
            yield Problem("", key, "unexplained", f"A new character does not own {label_of(item.kind)}.")
