"""Who the character is: name, race, faction and the ruleset's own profile fields."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar

from hudserver.features.creation.rules.draft import Answers, Field, Progress
from hudserver.features.creation.rules.step import CreationStep
from hudserver.features.factions.rules import Factions
from hudserver.rules.fields import LARGEST_VALUE, Amount, Label, Spec, ValueKey
from hudserver.rules.names import fold, key_of, label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key, Mistake
from hudserver.rules.sheet import Sheet
from hudserver.text import NAME_LENGTH

FREELANCE = "freelance"
_LONGEST_LINE = 100
# Other rules read these, so free text must not reach them.
_RESERVED = ("race", "faction", "rank", "serial")


class Name(CreationStep, kw_only=True):
    key: ClassVar[str] = "name"
    in_turn: ClassVar[bool] = True

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        yield Field("name", "Name", "text", required=True, maximum=NAME_LENGTH)

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        sheet.character.name = name = progress.texts().get("name", "")
        if name and not fold(name).strip("\u200c\u200d "):
            progress.note("name", "A name cannot be made of dashes and spaces alone.", "name")

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        return {"name": finished.name}


class Race(CreationStep, kw_only=True):
    key: ClassVar[str] = "race"
    in_turn: ClassVar[bool] = True

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        if not rules.spec.races:
            yield Mistake("kind", "There are no races to choose from. Add some under [races].")

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        rules, options = sheet.rules, {}
        for key, race in rules.spec.races.items():
            bonuses = ", ".join(f"{rules.label(name)} {n:+}" for name, n in race.modifiers.items())
            options[key] = race.label or label_of(key), f"{race.text} {bonuses}".strip()
        yield Field("race", self.label or "Race", "choice", required=True, options=options)

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        sheet.character.profile |= progress.texts()

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        return {"race": finished.character.profile.get("race", "")}


class Faction(CreationStep, kw_only=True):
    key: ClassVar[str] = "faction"
    in_turn: ClassVar[bool] = True

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        factions = sheet.rules.find(Factions)
        options = {FREELANCE: (label_of(FREELANCE), "")}
        if factions:
            options |= {key: (each.label or label_of(key), "") for key, each in factions.list.items()}
        yield Field("faction", self.label or "Faction", "choice", FREELANCE, options=options)

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        if (faction := progress.texts().get("faction", FREELANCE)) != FREELANCE:
            sheet.character.profile["faction"] = faction

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        return {"faction": finished.character.profile.get("faction", "")}


class Entry(Spec):
    """Text, unless it has `options` or a `max`. A number with a `value` is stored as that value."""

    label: Label = ""
    options: Annotated[list[Label], Bounds(maximum=100)] = []
    min: Amount = 0
    max: Amount | None = None
    suggestions: Annotated[list[int], Bounds(maximum=10)] = []
    value: ValueKey | None = None
    length: Annotated[int, Bounds(1, 4000)] = 64
    default: int | str | None = None
    required: bool = False
    editable: bool = False

    def field(self, key: str) -> Field:
        label = self.label or label_of(key)
        if self.options:
            options = {key_of(each): (each, "") for each in self.options}
            return Field(key, label, "choice", self.default, self.required, options=options)
        if self.max is None and self.value is None:
            prose = self.length > _LONGEST_LINE
            return Field(key, label, "text", self.default, self.required, maximum=self.length, prose=prose)
        most = LARGEST_VALUE if self.max is None else self.max
        return Field(
            key, label, "number", self.default, self.required, self.min, most, suggestions=self.suggestions
        )


class Profile(CreationStep, kw_only=True):
    key: ClassVar[str] = "profile"
    in_turn: ClassVar[bool] = True

    entries: Annotated[dict[Key, Entry], Bounds(1, 30)]

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        for key, entry in self.entries.items():
            if key in _RESERVED:
                yield Mistake(f"entries.{key}", "The server keeps this itself. Use another name.")
            if entry.editable and entry.field(key).kind != "text":
                yield Mistake(f"entries.{key}.editable", "Only free text can be changed in play.")

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        return [entry.field(key) for key, entry in self.entries.items()]

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        for field in progress.fields:
            answer, value = progress.answers.get(field.key), self.entries[field.key].value
            if value and isinstance(answer, int):
                sheet.character.values[value] = answer
            elif answer is not None:
                text = str(answer)
                sheet.character.profile[field.key] = field.options[text][0] if field.options else text

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        answers: Answers = {}
        for key, entry in self.entries.items():
            text = finished.character.profile.get(key, "")
            if entry.value:
                answers[key] = finished.stored(entry.value)
            elif entry.field(key).kind == "number" and text.isdecimal() and len(text) < 10:
                answers[key] = int(text)
            else:
                answers[key] = text
        return answers

    def editable(self) -> Iterator[Field]:
        return (entry.field(key) for key, entry in self.entries.items() if entry.editable)
