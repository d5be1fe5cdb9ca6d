"""The base of every kind of step: its fields are its table in a ruleset, and its hooks say what it does."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import ClassVar

from hudserver.dice.source import Dice
from hudserver.features.creation.rules.draft import Answers, Field, Progress
from hudserver.loader import by_key
from hudserver.rules.fields import Label, Spec
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Mistake
from hudserver.rules.sheet import Sheet
from hudserver.rules.spec import Preset


class CreationStep(Spec, kw_only=True):
    """Subclass this in a feature's `rules`, and `kind = "<key>"` uses it. Menus follow from `fields`.

    Each hook's `sheet` is the character as the steps before this one have left it.
    """

    key: ClassVar[str]
    # Whether the step starts with `roll`, which the server calls once for a draft.
    rolls: ClassVar[bool] = False
    # The kinds of earlier step whose answers the dice depend on. Rolling fixes those answers.
    fixes: ClassVar[tuple[str, ...]] = ()
    # Whether the answers only make sense for one roll, so that a preset leaves them alone.
    arranges_dice: ClassVar[bool] = False
    # Whether the fields are questions to ask one after another, rather than a list to pick from.
    in_turn: ClassVar[bool] = False
    # Whether a player who is led through the steps is only offered this one at the end.
    optional: ClassVar[bool] = False
    # Whether the answers say who the character is, so that a preset keeps those that the player gave.
    personal: ClassVar[bool] = False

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
        """Ready sets of numbers, at most one for each field, that the player only has to place."""
        return ()

    def roll(self, sheet: Sheet, dice: Dice) -> dict[str, int]:
        """Results whose keys are not values are kept for `apply`, and are not announced."""
        return {}

    def rolled_values(self, rules: Ruleset) -> Collection[str]:
        """The values that `roll` gives."""
        return ()

    def combined(self, earlier: Answers, answers: Answers) -> Answers:
        """What to store when the player answers again."""
        return earlier | answers

    def from_preset(self, rules: Ruleset, preset: Preset) -> Answers:
        """Answers that a preset gives by some key of its own, besides its race, values and choices."""
        return {}

    def fitted(self, sheet: Sheet, given: Answers) -> Answers:
        """A preset's answers, cut back to what the dice have allowed."""
        return given

    def fill_unstated(self, sheet: Sheet, stated: Collection[str]) -> None:
        """Gives a character that staff made, without the steps, the starting values that they left out."""

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        """Writes the answers on the sheet and notes their problems. It never refuses."""

    def taken_back(self, finished: Sheet) -> Sheet:
        """A finished sheet without whatever of this step's would mislead the `infer` of earlier ones."""
        return finished

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        """The answers that would bring `sheet` nearest to `finished`."""
        return {}

    def editable(self) -> Iterable[Field]:
        """The profile texts that a player may still change in play."""
        return ()


@cache
def registry() -> dict[str, type[CreationStep]]:
    return by_key(CreationStep)
