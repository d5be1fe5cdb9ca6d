"""What a ruleset file may say, apart from its mechanics. docs/owners/rulesets.md describes each key."""

from typing import Annotated, Any, Literal

import msgspec

from hudserver.dice.formula import Formula
from hudserver.dice.notation import Notation
from hudserver.rules.fields import LARGEST_VALUE, Label, Modifiers, OfValue, PoolKey, Spec, ValueKey
from hudserver.rules.item_spec import ItemSpec
from hudserver.rules.schema import Bounds, Key, Ref

Criticals = Literal["none", "doubles", "bands", "both"]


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


class Test(Spec):
    dice: Notation
    compare: Literal["under", "at_least"] = "under"
    score: OfValue | None = None
    target: int = 0
    difficulties: dict[Key, OfValue] = {}
    aliases: dict[Key, Key] = {}
    default: Key | None = None
    critical_success: int = 5
    critical_failure: int = 95


class Race(Spec):
    label: Label = ""
    text: str = ""
    modifiers: Modifiers = {}
    # For the creation steps that roll by race.
    dice: Annotated[dict[ValueKey, Notation], Bounds(maximum=50)] = {}
    genders: Annotated[list[Label], Bounds(maximum=10)] = []


class Preset(Spec):
    label: Label = ""
    text: str = ""
    race: Annotated[str, Ref("races")] | None = None
    values: dict[ValueKey, int] = {}
    # Further answers to the creation steps, by step and then by field.
    choices: dict[Key, dict[Key, int | str]] = {}
    # Bought from the starting money. Not checked against the catalogue, which GMs must stay free to prune.
    items: Annotated[list[Key], Bounds(maximum=20)] = []


class Button(Spec):
    label: Annotated[str, Bounds(1, 24)]
    command: Annotated[str, Bounds(1, 80)]
    colour: str = "#4a6fa5"


class Hud(Spec):
    status: Annotated[list[ValueKey], Bounds(maximum=6)] = []
    buttons: Annotated[list[Button], Bounds(maximum=12)] = []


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
