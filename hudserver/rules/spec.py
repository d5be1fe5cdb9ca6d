"""What a ruleset file may say, apart from its mechanics. docs/owners/rulesets.md describes each key."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import msgspec

from hudserver.dice.formula import Formula
from hudserver.dice.notation import Notation
from hudserver.errors import Refusal
from hudserver.loader import by_key
from hudserver.rules.fields import (
    LARGEST_VALUE,
    FixedDice,
    Label,
    Modifiers,
    OfValue,
    OwnDice,
    PoolKey,
    Spec,
    ValueKey,
)
from hudserver.rules.item_spec import ItemSpec
from hudserver.rules.names import key_of, listed
from hudserver.rules.schema import Bounds, Key, Mistake, Ref, Suggests, Variables

Criticals = Literal["none", "doubles", "bands", "both"]
# Who wins when the numbers are equal. The attacker is whoever rolls or challenges.
Ties = Literal["attacker", "defender", "reroll", "stalemate"]
MOST_REROLLS = 10
MOST_IN_STATUS = 6
MOST_BUTTONS = 12


class RuleSettings(Spec):
    """The rulings that a community can switch without a house-rules file."""

    criticals: Criticals = "none"
    pass_on_equal: bool = False
    # None leaves it to the levels of `mechanics.growth`.
    keep_surplus: bool | None = None


class Group(Spec):
    """A heading on the sheet, and what the values under it have in common."""

    label: Label = ""
    default: int = 0
    min: int = 0
    max: int = LARGEST_VALUE
    test: Annotated[str, Ref("tests")] | None = None
    hide_zero: bool = False


class Value(Spec):
    group: Annotated[str, Ref("groups")]
    label: Label = ""
    singular: Label = ""
    aliases: list[Label] = []
    formula: Formula | None = None
    default: int | None = None
    min: int | None = None
    max: int | None = None
    test: Annotated[str, Ref("tests")] | None = None
    parent: ValueKey | None = None
    steady: bool = False


class Pool(Spec):
    max: Formula
    label: Label = ""
    singular: Label = ""
    aliases: list[Label] = []
    min: Annotated[int, Bounds(-LARGEST_VALUE, 0)] = 0
    takes_damage: bool = True
    steady: bool = False
    # What comes back by itself, and how often.
    regain: Literal["all"] | Formula | None = None
    every: Literal["hour", "day", "week"] = "day"
    regain_from_zero: bool = True


class Throw(NamedTuple):
    """`bonus` is None where the dice must go under the target. With no target, a roll only gives a total."""

    dice: Notation
    target: int | None
    bonus: int | None


class Test(Spec):
    """Subclass this with a `key`, in the `rules` of the core or a feature, and `kind = "<key>"` chooses it."""

    key: ClassVar[str]
    rolls_under: ClassVar[bool] = False
    # Whether reaching the target is enough whatever `ties` says, which then only settles opposed rolls.
    passes_on_equal: ClassVar[bool] = False

    dice: Annotated[OwnDice, Variables("value")]
    compare: Literal["under", "at_least"] = "under"
    score: OfValue | None = None
    target: int = 0
    difficulties: dict[Key, OfValue] = {}
    aliases: dict[Key, Key] = {}
    default: Key | None = None
    critical_success: int = 5
    critical_failure: int = 95
    # Without one, `compare` chooses between the first two kinds.
    kind: Key | None = None
    ties: Ties | None = None
    # These go by the dice alone, and include any better or worse roll.
    critical: int | None = None
    fumble: int | None = None
    criticals_decide: bool = True
    # True puts it on the menus, and false forbids it. A formula also gives it: above 0 for, below 0 against.
    advantage: bool | OfValue | None = None

    @classmethod
    def variant(cls, table: Mapping[str, Any]) -> type["Test"]:
        written = {key_of(str(name)): key_of(str(value)) for name, value in table.items()}
        kind = written.get("kind") or ("total" if written.get("compare") == "at_least" else "under")
        if kind not in kinds_of_test():
            raise Refusal(f"This must be {listed(sorted(kinds_of_test()), 'or')}.", field="kind")
        return kinds_of_test()[kind]

    def scoring(self) -> Formula | None:
        return self.score

    def throw(self, score: int, target: int | None, worked_out: Callable[[Formula], int]) -> Throw:
        """What is rolled for a score, with its difficulty and modifiers. `target` is one that was named."""
        return Throw(self.dice, self.target if target is None else target, score)

    def can_meet(self, other: "Test") -> bool:
        """Whether the results of the two can be compared in a contest."""
        return self.rolls_under == other.rolls_under

    def named_bands(self) -> list[tuple[str, int]]:
        """Each band with its lowest total, from worst to best."""
        return []

    def pointless(self) -> str | None:
        """Why a roll of it on its own always comes out the same way, if it does."""
        return None

    def mistakes(self) -> Iterable[Mistake]:
        """Keys are relative to the test's table."""
        if self.critical is not None and self.fumble is not None:
            low, high = (self.critical, self.fumble) if self.rolls_under else (self.fumble, self.critical)
            if low >= high:
                side = "higher" if self.rolls_under else "lower"
                yield Mistake("fumble", f"This must be {side} than critical, which is {self.critical:,}.")


@cache
def kinds_of_test() -> dict[str, type[Test]]:
    return by_key(Test)


class Race(Spec):
    label: Label = ""
    text: str = ""
    modifiers: Modifiers = {}
    # For the creation steps that roll by race.
    dice: Annotated[dict[ValueKey, FixedDice], Bounds(maximum=50)] = {}
    genders: Annotated[list[Label], Bounds(maximum=10)] = []


class Preset(Spec):
    label: Label = ""
    text: str = ""
    race: Annotated[str, Ref("races")] | None = None
    values: dict[ValueKey, int] = {}
    # Further answers to the creation steps, by step and then by field.
    choices: dict[Key, dict[Key, int | str]] = {}
    # Bought from the starting money. Not checked against the catalogue, which GMs must stay free to prune.
    items: Annotated[list[Annotated[Key, Suggests("items")]], Bounds(maximum=20)] = []


class Button(Spec):
    label: Annotated[str, Bounds(1, 24)]
    command: Annotated[str, Bounds(1, 80)]
    colour: str = "#4a6fa5"


class Hud(Spec):
    status: Annotated[list[ValueKey], Bounds(maximum=MOST_IN_STATUS)] = []
    buttons: Annotated[list[Button], Bounds(maximum=MOST_BUTTONS)] = []


class RulesetSpec(Spec):
    name: Label
    format: Annotated[int, Bounds(1, 1)] = 1
    settings: RuleSettings = msgspec.field(default_factory=RuleSettings)
    hud: Hud = msgspec.field(default_factory=Hud)
    groups: Annotated[dict[Key, Group], Bounds(maximum=50)] = {}
    values: Annotated[dict[Key, Value], Bounds(maximum=500)] = {}
    pools: Annotated[dict[Key, Pool], Bounds(maximum=10)] = {}
    tests: Annotated[dict[Key, Test], Bounds(maximum=20)] = {}
    races: Annotated[dict[Key, Race], Bounds(maximum=100)] = {}
    presets: Annotated[dict[Key, Preset], Bounds(maximum=100)] = {}
    damage_types: Annotated[dict[Key, PoolKey], Bounds(maximum=20)] = {}
    items: Annotated[dict[Key, ItemSpec], Bounds(maximum=1000)] = {}
    wording: dict[Key, Annotated[str, Bounds(1, 200)]] = {}
    mechanics: dict[Key, Any] = {}
