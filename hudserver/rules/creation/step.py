"""The base of every kind of step: its fields are its table in a ruleset, and its hooks say what it does."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from hudserver.dice.source import Dice
from hudserver.rules.creation.draft import Answers, Field, Progress
from hudserver.rules.fields import Label, Spec
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Mistake
from hudserver.rules.sheet import Sheet


class Step(Spec, kw_only=True):
    """Subclass this in `rules/creation/kinds/`, and `kind = "<key>"` uses it. Menus follow from `fields`.

    Each hook's `sheet` is the character as the steps before this one have left it.
    """

    key: ClassVar[str]
    # Whether the step starts with `roll`, which the server calls once for a draft.
    rolls: ClassVar[bool] = False

    label: Label = ""

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        """What the field types cannot catch. Keys are relative to the step's table."""
        return ()

    def rule(self, sheet: Sheet) -> str:
        """The step's rule in a sentence or two."""
        return ""

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        """What there is to fill in. `given` has not been checked yet."""
        return ()

    def spreads(self) -> Sequence[Sequence[int]]:
        """Ready sets of numbers, one for each field, that the player only has to place."""
        return ()

    def roll(self, sheet: Sheet, dice: Dice) -> dict[str, int]:
        return {}

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        """Writes the answers on the sheet and notes their problems. It never refuses."""

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        """The answers that would bring `sheet` nearest to `finished`."""
        return {}

    def editable(self) -> Iterable[Field]:
        """The profile texts that a player may still change in play."""
        return ()
