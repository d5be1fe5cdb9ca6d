"""The base of every mechanic: its fields are its table in a ruleset, and its hooks say what happens."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, ClassVar, Protocol

from hudserver.dice.source import Dice
from hudserver.loader import by_key
from hudserver.rules.actions import Action
from hudserver.rules.character import Trait
from hudserver.rules.fields import Spec
from hudserver.rules.schema import Mistake

if TYPE_CHECKING:
    from hudserver.rules.checks import TestResult
    from hudserver.rules.ruleset import Ruleset
    from hudserver.rules.sheet import Sheet
    from hudserver.rules.spec import Button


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


@dataclass(frozen=True)
class CardSection:
    """The traits of one kind, under a heading of their own. Sections stand in the order of `order`.

    numbers: the details that a trait may carry as whole numbers, as in “experience=20”.
    choices: by key, the name of each trait that exists, where players cannot make one up.
    place: gives the key for a trait that is neither, or None. It takes the settings that it uses.
    written_as_text: the card shows the trait's text, not its name.
    """

    kind: str
    order: int
    numbers: tuple[str, ...] = ()
    choices: Mapping[str, str] | None = None
    place: Callable[[Sheet, Trait, dict[str, str]], str | None] | None = None
    written_as_text: bool = False


class Mechanic(Spec):
    """Subclass this in a feature's `rules`, and `[mechanics.<key>]` switches it on.

    Hooks that return text give short sentences, which join the result that is being told.
    """

    key: ClassVar[str]
    # Where a sheet's page puts the rows of `describe`: “state” beside the bars, “gear” or “traits”.
    sheet_part: ClassVar[str] = "traits"
    # Fields that an owner writes at the top level, as in `[effects.poisoned]`. Any of them switches it on.
    tables: ClassVar[tuple[str, ...]] = ()
    # Whether every game has it, with no table needed. These come first in a ruleset's mechanics.
    always_on: ClassVar[bool] = False
    # Mechanics that give the same word here are rival ways to do one thing, so a ruleset can have only one.
    one_of: ClassVar[str] = ""
    # Whether it makes characters from presets, and so checks them. Otherwise they are taken as written.
    reads_presets: ClassVar[bool] = False
    # Whether it uses items even in a game with no shop, where a preset's items are then simply given.
    uses_items: ClassVar[bool] = False
    # Whether GMs can still use its commands after the rules drop it, to finish a fight that began earlier.
    outlasts_rules: ClassVar[bool] = False

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        """What the field types cannot catch. Keys start with the name of one of the mechanic's fields."""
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

    def bars(self, sheet: Sheet, action: Action) -> str | None:
        """Why the character cannot do that now, if it cannot."""
        return None

    def states(self, sheet: Sheet) -> Iterable[str]:
        """Words for the hover text, such as “defeated”."""
        return ()

    def timed_states(self, sheet: Sheet, now: int) -> Iterable[str]:
        """`states`, each with the time that it has left, where it has a set end."""
        return self.states(sheet)

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        """Extra (heading, text) rows for the sheet."""
        return ()

    def budget_keys(self) -> Iterable[str]:
        """Values that show what is left to spend. A GM's or time's changes to other values leave them alone."""
        return ()

    def profile_text(self, field: str, stored: str) -> str | None:
        """How an entry of the profile reads, where it is stored as a key."""
        return None

    def rank_word(self, group: str, number: int) -> str | None:
        """A word to stand beside a number of that group."""
        return None

    def roster_keys(self) -> Iterable[str]:
        """Values that staff see in the list of characters."""
        return ()

    def fill_unstated(self, sheet: Sheet, stated: Collection[str]) -> None:
        """Completes a character that staff have made from a few stated values."""

    def is_down(self, sheet: Sheet) -> bool:
        """Whether a living character is in a state that `revive` ends."""
        return False

    def revive(self, sheet: Sheet) -> None:
        """Clears whatever would keep a character down. Its pools are filled afterwards."""

    def cautions(self, rules: Ruleset) -> Iterable[Mistake]:
        """What an owner should be told, though the rules can be played. Keys are whole paths."""
        return ()

    def unplayable(self, rules: Ruleset) -> Iterable[Mistake]:
        """Mistakes for which only a new file is refused, such as a fight that cannot end. Keys are whole paths."""
        return ()

    def usual_status(self, rules: Ruleset) -> Iterable[str]:
        """Values for the hover text, in a ruleset that lists none."""
        return ()

    def usual_buttons(self, rules: Ruleset) -> Iterable[Button]:
        """For the HUD, in a ruleset that lists none."""
        return ()

    def passes_per_character(self) -> int:
        """How many times it works a whole sheet out to make one character, for the limit on a ruleset's size."""
        return 0

    def unset_means(self, rules: Ruleset, field: str) -> str | None:
        """What it uses where an item leaves a field such as `weapon.skill` unset. Forms say so."""
        return None

    def money(self) -> str | None:
        """The value that a price is in when it names none."""
        return None

    def card_sections(self) -> Iterable[CardSection]:
        """Its headings on a notecard."""
        return ()

    def optional_settings(self) -> Iterable[str]:
        """The community's settings that matter only with this mechanic."""
        return ()


@cache
def registry() -> dict[str, type[Mechanic]]:
    return by_key(Mechanic)


def owned_tables() -> dict[str, str]:
    """The key of the mechanic that owns each top-level table."""
    return {table: key for key, mechanic in registry().items() for table in mechanic.tables}
