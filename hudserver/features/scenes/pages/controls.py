"""The desk's buttons and forms. Each stands for a command, and a feature adds its own with `desk_controls`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from hudserver.commands.words import literal
from hudserver.errors import Refusal
from hudserver.features.scenes.service.scenes import Scene
from hudserver.loader import Hook
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.text import one_line
from hudserver.web.pages.staff_forms import typed, whole_number


@dataclass(frozen=True)
class Field:
    """One argument of a command. `text` is passed as one piece, and `words` as if typed after the command.

    options: what is passed, and its label. For `text` they are suggestions.
    before: a word that goes in front, where an optional field is filled in.
    """

    name: str
    label: str
    kind: Literal["text", "words", "number", "choice"] = "text"
    options: Mapping[str, str] = field(default_factory=dict)
    required: bool = True
    value: str = ""
    example: str = ""
    before: str = ""

    def argument(self) -> str:
        """From the form that was sent."""
        text = one_line(typed(self.name))
        if not text:
            if self.required:
                raise Refusal(f"Fill in “{self.label}”.", field=self.name)
            return ""
        if self.kind == "choice" and text not in self.options:
            raise Refusal(f"That choice for “{self.label}” is no longer there.", field=self.name)
        if self.kind == "number":
            return str(whole_number(text, self.label, self.name))
        if self.before and text.lower().partition(" ")[0] != self.before:
            return f"{self.before} {text}"
        return literal(text) if self.kind == "text" else text


@dataclass(frozen=True)
class Control:
    """A button, or with `fields` a form. Their arguments follow `command`, in order.

    character: puts the button beside that character, and not above the scene.
    guard: the state of play that it is for; see `Call.unchanged`.
    question: asked before it acts.
    """

    label: str
    command: str
    fields: Sequence[Field] = ()
    character: str = ""
    guard: str = ""
    question: str = ""
    order: int = 50

    def filled_in(self) -> str:
        return " ".join(filter(None, [self.command, *(each.argument() for each in self.fields)]))


@dataclass(frozen=True)
class Stage:
    """A scene with its characters by id. The sheets are for showing only."""

    scene: Scene
    cast: dict[str, Sheet]

    @property
    def host(self) -> str:
        """Names the scene to a command that takes WHO."""
        return f"={self.scene.host}"

    @property
    def everyone(self) -> str:
        """Names its members to a command that takes a group."""
        return f"scene {self.host}"

    @property
    def present(self) -> list[Sheet]:
        members = (self.cast[each] for each in self.scene.members if each in self.cast)
        return [sheet for sheet in members if sheet.character.status == "active"]

    def who(self) -> Field:
        names = {roster.reference(sheet): sheet.character.name for sheet in self.present}
        return Field("who", "Who", "choice", {"": "Choose…"} | names | {self.everyone: "Everyone here"})


desk_controls = Hook[Callable[[Game, Stage], Iterable[Control]]]("pages")


def controls_of(game: Game, stage: Stage) -> list[Control]:
    return sorted((each for find in desk_controls for each in find(game, stage)), key=lambda e: e.order)


def cast_of(game: Game, scene: Scene) -> dict[str, Sheet]:
    """A fighter who has left the scene is still part of its fight."""
    ids = dict.fromkeys([*(scene.fight.fighters if scene.fight else ()), *scene.members])
    return {sheet.id: sheet for sheet in roster.browse(game, list(ids))}
