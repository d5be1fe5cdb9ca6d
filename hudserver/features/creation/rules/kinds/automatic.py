"""Steps with nothing to choose: values that the server rolls, and ceilings."""

from collections.abc import Collection
from typing import Annotated, ClassVar

from hudserver.dice.source import Dice
from hudserver.features.creation.rules.draft import Progress
from hudserver.features.creation.rules.step import CreationStep
from hudserver.rules.fields import Amount, FixedDice, ValueKey
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Ref
from hudserver.rules.sheet import Sheet


class Rolled(CreationStep, kw_only=True):
    key: ClassVar[str] = "rolled"
    rolls: ClassVar[bool] = True

    dice: Annotated[dict[ValueKey, FixedDice], Bounds(1, 30)]

    def rule(self, sheet: Sheet) -> str:
        return "These are rolled once, and starting over keeps them."

    def roll(self, sheet: Sheet, dice: Dice) -> dict[str, int]:
        return {key: notation.roll(dice).total for key, notation in self.dice.items()}

    def rolled_values(self, rules: Ruleset) -> Collection[str]:
        return self.dice

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        sheet.character.values |= progress.rolled


class Ceilings(CreationStep, kw_only=True):
    """Cuts back what formulas and a race have carried past a group's starting limit."""

    key: ClassVar[str] = "ceilings"

    groups: dict[Annotated[str, Ref("groups")], Amount]

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        for group, most in self.groups.items():
            for rule in sheet.rules.in_group(group):
                if (excess := sheet.permanent(rule.key) - most) > 0:
                    sheet.character.values[rule.key] = sheet.stored(rule.key) - excess
                    message = f"{rule.label} stops at {most} for a new character, so {excess} will be lost."
                    progress.note("ceiling", message, rule.key, "warning")
