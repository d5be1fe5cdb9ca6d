"""Learning abilities: who may, how long it takes, and what a learner can do meanwhile."""

from collections.abc import Iterable
from typing import ClassVar

from hudserver.dice.formula import Formula
from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.rules.actions import Action
from hudserver.rules.busy import busy
from hudserver.rules.character import Condition
from hudserver.rules.conditions import Kept, condition_kind
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.names import label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Mistake
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.text import duration

BEGUN = Phrase("learning_begun", "{name} starts learning {ability}: ready in {time}")
LEARNED = Phrase("learned", "{name} has learned {ability}")
STOPPED = Phrase("learning_stopped", "{name} gives up learning {ability}")

LEARNING = condition_kind("learning", ends=Kept())
_DAY_SECONDS = 86_400


class Learning(Mechanic, kw_only=True):
    """`days` and an ability's requirements go by permanent values, so nothing borrowed helps."""

    key: ClassVar[str] = "learning"

    days: Formula

    def seconds(self, sheet: Sheet) -> int:
        return max(0, self.days.evaluate(sheet.permanent)) * _DAY_SECONDS

    def subject(self, sheet: Sheet) -> str | None:
        study = sheet.character.conditions.get(LEARNING)
        return str(study.details["ability"]) if study else None

    def why_not(self, sheet: Sheet, key: str) -> str | None:
        rules, abilities = sheet.rules, sheet.rules.need(Abilities)
        ability, label, known = abilities.catalogue[key], abilities.label(key), abilities.known(sheet)
        if key in known:
            return f"{sheet.name} already knows {label}."
        if not ability.learnable:
            return f"{label} is not something that can be learned."
        if ability.races and sheet.character.profile.get("race") not in ability.races:
            races = listed([rules.spec.races[race].label or label_of(race) for race in ability.races], "or")
            return f"{label} is only for a {races}."
        for name, least in ability.requires.items():
            if (has := sheet.permanent(name)) < least:
                return f"{label} needs {rules.label(name)} {least}, and {sheet.name} has {has}."
        if missing := [abilities.label(each) for each in ability.after if each not in known]:
            return f"{label} comes after {listed(missing)}."
        return None

    def begin(self, sheet: Sheet, key: str, now: int) -> str:
        seconds = self.seconds(sheet)
        if not seconds:
            return self._learned(sheet, key)
        sheet.character.conditions[LEARNING] = Condition(now, now + seconds, details={"ability": key})
        return sheet.rules.say(BEGUN, name=sheet.name, ability=self._label(sheet), time=duration(seconds))

    def stop(self, sheet: Sheet) -> str:
        text = sheet.rules.say(STOPPED, name=sheet.name, ability=self._label(sheet))
        del sheet.character.conditions[LEARNING]
        return text

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        if rules.find(Abilities) is None:
            yield Mistake("days", "There is nothing to learn. Add [mechanics.abilities].")

    def catch_up(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        conditions = sheet.character.conditions
        if (key := self.subject(sheet)) and conditions[LEARNING].until <= moment.now:
            del conditions[LEARNING]
            yield self._learned(sheet, key)

    def bars(self, sheet: Sheet, action: Action) -> str | None:
        return busy(sheet, action, f"learning {self._label(sheet)}") if self.subject(sheet) else None

    def states(self, sheet: Sheet) -> Iterable[str]:
        return [LEARNING] if self.subject(sheet) else []

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        if study := sheet.character.conditions.get(LEARNING):
            yield "Learning", f"{self._label(sheet)}, ready in {duration(study.until - now)}"

    def _label(self, sheet: Sheet) -> str:
        return sheet.rules.need(Abilities).label(self.subject(sheet) or "")

    def _learned(self, sheet: Sheet, key: str) -> str:
        abilities = sheet.rules.need(Abilities)
        abilities.teach(sheet, key)
        return sheet.rules.say(LEARNED, name=sheet.name, ability=abilities.label(key))
