"""A draft as it is stored, and what the rules make of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from hudserver.rules.sheet import Sheet
from hudserver.text import one_line, paragraphs

Answer = int | str
Answers = dict[str, Answer]
# An illegal choice is refused, an unfinished one holds up the end, and a warning does neither.
Severity = Literal["illegal", "unfinished", "warning"]
# The rule of a warning that sends the finished character to a GM.
NEEDS_APPROVAL = "approval"


class Draft(msgspec.Struct, omit_defaults=True):
    """The tables are by step, then by field. Only the server writes `rolled` and `fixed`."""

    choices: dict[str, Answers] = {}
    rolled: dict[str, dict[str, int]] = {}
    # The choices that dice have been rolled on. They count instead of those in `choices`.
    fixed: dict[str, Answers] = {}


@dataclass(frozen=True, slots=True)
class Field:
    """One thing to fill in. For text, `maximum` is its length. `rule` explains a number's range."""

    key: str
    label: str
    kind: Literal["number", "text", "choice"]
    default: Answer | None = None
    required: bool = False
    minimum: int = 0
    maximum: int = 0
    rule: str = ""
    detail: str = ""
    section: str = ""
    aliases: Sequence[str] = ()
    suggestions: Sequence[int] = ()
    # A choice's keys, each with its label and a line about it.
    options: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # Texts to offer beside the player's own words, each with a line about it.
    samples: Mapping[str, str] = field(default_factory=dict)
    # The name that a run of alike text fields share. One text box can take them all.
    series: str = ""
    # Whether earlier answers have left no need to ask for it.
    moot: bool = False
    # Whether its text may have line breaks.
    prose: bool = False

    def tidied(self, typed: str) -> str:
        return paragraphs(typed) if self.prose else one_line(typed)


@dataclass(frozen=True, slots=True)
class Problem:
    """`rule` names the kind of rule for programs, such as “budget”; `message` states it for people."""

    step: str
    field: str
    rule: str
    message: str
    severity: Severity = "illegal"


@dataclass
class Progress:
    """One step of a draft. `answers` has the defaults filled in, and only answers of the right type."""

    key: str
    label: str
    rolled: Mapping[str, int]
    fields: list[Field] = field(default_factory=list)
    answers: Answers = field(default_factory=dict)
    rule: str = ""
    budget: int | None = None
    left: int | None = None
    awaits_dice: bool = False
    # Shown instead of the answers and dice, by a step whose results are not simply those.
    summary: str = ""
    problems: list[Problem] = field(default_factory=list)

    def note(self, rule: str, message: str, field: str = "", severity: Severity = "illegal") -> None:
        self.problems.append(Problem(self.key, field, rule, message, severity))

    def numbers(self) -> dict[str, int]:
        return {key: answer for key, answer in self.answers.items() if isinstance(answer, int)}

    def texts(self) -> dict[str, str]:
        return {key: answer for key, answer in self.answers.items() if isinstance(answer, str)}

    def spend(self, budget: int, spent: int) -> int:
        """Notes the points used against those allowed, and gives what is left."""
        self.budget, self.left = budget, budget - spent
        if spent > budget:
            self.note("budget", f"{self.label}: that takes {spent:,} points, and there are only {budget:,}.")
        return self.left


@dataclass(frozen=True)
class Outcome:
    sheet: Sheet
    steps: dict[str, Progress]

    def problems(self, *severities: Severity) -> list[Problem]:
        """With no severity named, those that stand in the way of finishing."""
        wanted = severities or ("illegal", "unfinished")
        return [each for step in self.steps.values() for each in step.problems if each.severity in wanted]
