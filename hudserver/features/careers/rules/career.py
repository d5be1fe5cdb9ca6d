"""Steps that follow from the dice: figures to read, professions to choose and budgets to spend."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.features.careers.rules.powers import Powers
from hudserver.features.careers.rules.professions import Professions, held, shortfall
from hudserver.features.careers.rules.training import Training
from hudserver.features.creation.rules.draft import Answers, Field, Progress
from hudserver.features.creation.rules.step import CreationStep
from hudserver.rules.fields import Amount, ValueKey
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Mistake, Ref
from hudserver.rules.sheet import Sheet

_YES = "yes"


class Figures(CreationStep, kw_only=True):
    """Shows values that have been worked out."""

    key: ClassVar[str] = "figures"

    values: Annotated[list[ValueKey], Bounds(1, 10)]
    text: Annotated[str, Bounds(maximum=200)] = ""

    def rule(self, sheet: Sheet) -> str:
        return self.text

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        progress.summary = ", ".join(map(sheet.reading, self.values))


class ChosenProfessions(CreationStep, kw_only=True):
    key: ClassVar[str] = "professions"

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        if rules.find(Professions) is None:
            yield Mistake("kind", "There are no professions. Add [mechanics.professions].")

    def rule(self, sheet: Sheet) -> str:
        return "Take any number, or none. They will share your experience."

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        professions = sheet.rules.need(Professions)
        options = {_YES: ("Yes", ""), "no": ("No", "")}
        for key, profession in professions.list.items():
            skills = ", ".join(f"{sheet.rules.label(name)} {n}" for name, n in profession.skills.items())
            detail = professions.unmet(sheet, key) or (f"It calls for {skills}." if skills else "")
            detail = f"{profession.text} {detail}".strip()
            yield Field(key, professions.label(key), "choice", detail=detail, options=options)

    def fitted(self, sheet: Sheet, given: Answers) -> Answers:
        professions = sheet.rules.need(Professions)
        return {
            k: v for k, v in given.items() if k not in professions.list or not professions.unmet(sheet, k)
        }

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        professions = sheet.rules.need(Professions)
        for key in (key for key, answer in progress.answers.items() if answer == _YES):
            if reason := professions.unmet(sheet, key):
                progress.note("requirement", reason, key)
            professions.grant(sheet, key)
        progress.summary = ", ".join(map(professions.label, held(sheet))) or "None so far."

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        return dict.fromkeys(held(finished), _YES)


class Budget(CreationStep, kw_only=True):
    """Spends a group's training budget. An answer is the points put into a value."""

    key: ClassVar[str] = "budget"

    group: Annotated[str, Ref("groups")]
    amounts: Annotated[list[Amount], Bounds(maximum=8)] = []

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        training = rules.find(Training)
        if training is None or self.group not in training.budgets:
            yield Mistake("group", "This group has no budget. Add it to mechanics.training.budgets.")

    def rule(self, sheet: Sheet) -> str:
        return "One point buys 1. What you leave is kept, to spend in play."

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        training, powers = sheet.rules.need(Training), sheet.rules.find(Powers)
        spent = {key: n for key, n in given.items() if isinstance(n, int)}
        left = sheet.permanent(self._budget(sheet)) - sum(spent.values())
        for rule in sheet.rules.in_group(self.group):
            affordable = max(0, min(training.room(sheet, rule.key), left + spent.get(rule.key, 0)))
            about = powers.list[rule.key].text if powers and rule.key in powers.list else ""
            yield Field(
                rule.key,
                rule.label,
                "number",
                0,
                maximum=max(0, rule.max - sheet.permanent(rule.key)),
                detail=training.unmet(sheet, rule.key) or about,
                aliases=rule.aliases,
                suggestions=sorted({0, affordable, *(n for n in self.amounts if n < affordable)}),
            )

    def fitted(self, sheet: Sheet, given: Answers) -> Answers:
        """What the professions call for is paid first, and the rest shrinks in proportion."""
        training, known = sheet.rules.need(Training), {rule.key for rule in sheet.rules.in_group(self.group)}
        asked = {key: n for key, n in given.items() if key in known and isinstance(n, int)}
        least = self._called_for(sheet)
        extra = {k: max(0, n - least.get(k, 0)) for k, n in asked.items() if not training.unmet(sheet, k)}
        spare = max(0, sheet.permanent(self._budget(sheet)) - sum(least.values()))
        wanted = max(1, spare, sum(extra.values()))
        points = {k: least.get(k, 0) + extra.get(k, 0) * spare // wanted for k in extra | least}
        return {key: answer for key, answer in given.items() if key not in asked} | points

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        training, budget = sheet.rules.need(Training), self._budget(sheet)
        bought = {key: n for key, n in progress.numbers().items() if n > 0}
        progress.spend(sheet.permanent(budget), sum(bought.values()))
        for key, points in bought.items():
            if reason := training.unmet(sheet, key):
                progress.note("requirement", reason, key)
            sheet.character.values[key] = sheet.stored(key) + points
            sheet.character.values[budget] = sheet.stored(budget) - points
        for label, skills in self._demands(sheet).items():
            if reason := shortfall(sheet, label, skills):
                progress.note("profession", reason, severity="unfinished")
                progress.rule = f"{reason} {self.rule(sheet)}"

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        keys = [rule.key for rule in sheet.rules.in_group(self.group)]
        return {key: max(0, finished.permanent(key) - sheet.permanent(key)) for key in keys}

    def _budget(self, sheet: Sheet) -> str:
        return sheet.rules.need(Training).budgets[self.group]

    def _demands(self, sheet: Sheet) -> dict[str, dict[str, int]]:
        """By the label of each profession held, the values of this group that it calls for."""
        rules, professions = sheet.rules, sheet.rules.find(Professions)
        if professions is None:
            return {}
        return {
            professions.label(key): {
                k: n for k, n in each.skills.items() if rules.values[k].group == self.group
            }
            for key, each in professions.list.items()
            if key in held(sheet)
        }

    def _called_for(self, sheet: Sheet) -> dict[str, int]:
        least: dict[str, int] = {}
        for skills in self._demands(sheet).values():
            for key, n in skills.items():
                least[key] = max(least.get(key, 0), n - sheet.permanent(key))
        return least
