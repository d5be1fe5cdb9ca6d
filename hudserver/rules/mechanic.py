"""The base of every mechanic: its fields are its table in a ruleset, and its hooks say what happens."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, ClassVar, Protocol

from hudserver.dice.source import Dice
from hudserver.loader import by_key
from hudserver.rules.fields import Spec
from hudserver.rules.schema import Mistake

if TYPE_CHECKING:
    from hudserver.rules.ruleset import Ruleset
    from hudserver.rules.sheet import Sheet
    from hudserver.rules.tests import TestResult


class Calendar(Protocol):
    @property
    def game_hours(self) -> int:
        """How far GMs have advanced the game clock, which has no tie to real time."""

    def next_day(self, after: int) -> int:
        """The community's first midnight after a time, in Unix seconds."""

    def next_week(self, after: int) -> int:
        """The first midnight that starts a Monday."""


@dataclass(frozen=True, slots=True)
class Moment:
    """The time and the dice, handed in from outside."""

    now: int
    dice: Dice
    calendar: Calendar


class Mechanic(Spec):
    """Subclass this in `rules/mechanics/` and `[mechanics.<key>]` switches it on.

    Hooks that return text give short sentences, which join the result that is being told.
    """

    key: ClassVar[str]
    # Mechanics that give the same word here are rival ways to do one thing, so a ruleset can have only one.
    one_of: ClassVar[str] = ""
    # Whether GMs keep its commands for whatever began before the rules dropped it.
    outlasts_rules: ClassVar[bool] = False

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        """What the field types cannot catch. Keys are relative to the mechanic's table."""
        return ()

    def catch_up(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        """Applies what time has done since the sheet was last loaded. It rolls no dice: lists call it too."""
        return ()

    def after_change(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        """Applies what follows from a sheet's new state, such as a level, within the same event."""
        return ()

    def after_damage(self, sheet: Sheet, pool: str, excess: int, moment: Moment) -> Iterable[str]:
        """`excess` is the damage that was left when the pool reached its minimum."""
        return ()

    def absorb_healing(self, sheet: Sheet, pool: str, amount: int) -> tuple[int, Iterable[str]]:
        """Takes healing before the pool does, and says how much it took."""
        return 0, ()

    def after_test(self, sheet: Sheet, result: TestResult, called: bool, moment: Moment) -> Iterable[str]:
        """`called` is whether a GM called for the roll."""
        return ()

    def bars(self, sheet: Sheet, action: str) -> str | None:
        """Why the character cannot now `roll`, `fight`, `trade` or `advance`, if it cannot."""
        return None

    def states(self, sheet: Sheet) -> Iterable[str]:
        """Words for the hover text, such as “defeated”."""
        return ()

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        """Extra (heading, text) rows for the sheet."""
        return ()

    def budget_keys(self) -> Iterable[str]:
        """Values that show what is left to spend. A GM's or time's changes to other values leave them alone."""
        return ()


@cache
def registry() -> dict[str, type[Mechanic]]:
    return by_key(Mechanic)
