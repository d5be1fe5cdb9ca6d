from typing import Annotated, Any, ClassVar, Literal

import msgspec
import pytest

from hudserver.dice.formula import Formula
from hudserver.dice.notation import Notation
from hudserver.errors import Refusal
from hudserver.rules.schema import MAX_MISTAKES, Bounds, Key, Reader, Ref, Variables

Value = Annotated[str, Ref("values")]


class Named(msgspec.Struct, frozen=True, kw_only=True):
    registry_name: ClassVar[str] = "named"
    label: str


class Weapon(Named, frozen=True, kw_only=True):
    damage: Notation
    max_range: Annotated[int, Bounds(1, 100)] = 5
    kind: Literal["melee", "long_range"] = msgspec.field(default="melee", name="class")
    bonuses: dict[Value, int] = {}
    upgrade: "Weapon | None" = None


class Span(msgspec.Struct):
    low: int
    high: int

    def __post_init__(self):
        if self.low > self.high:
            raise Refusal("This is below low.", field="high")


def read(annotation, data):
    reader = Reader({"values": {"strength", "ranged_weapons", "agilite"}})
    return reader.read(annotation, data, "x"), [str(mistake) for mistake in reader.mistakes]


@pytest.mark.parametrize(
    ("annotation", "data", "value"),
    [
        (int, -(10**12), -(10**12)),
        (float, 1.5, 1.5),
        (bool, False, False),
        (Any, {"a": [None]}, {"a": [None]}),
        (Literal["long_range"], "Long Range", "long_range"),
        (list[int | None], [1, None], [1, None]),
        (tuple[int | str, ...], [1, "1"], (1, "1")),
        (list[str | list[str]], ["a", ["b"]], ["a", ["b"]]),
        (str | Span, {"low": 1, "high": 2}, Span(1, 2)),
        (Formula | Literal["all"], "ALL", "all"),
        (Formula | Literal["all"], 3, Formula.parse("3")),
        (Notation, 3, Notation.parse("3")),
        (Value | None, "Ranged-Weapons", "ranged_weapons"),
        (dict[Key, int], {"Half Elf": 1, "影": 2}, {"half_elf": 1, "影": 2}),
        (dict[str, int], {"Half Elf": 1}, {"Half Elf": 1}),
        (Annotated[str, Bounds(maximum=3000)], "a" * 3000, "a" * 3000),
    ],
)
def test_sound_data_is_read_without_mistakes(annotation, data, value):
    assert read(annotation, data) == (value, [])


@pytest.mark.parametrize(
    ("annotation", "data", "problem"),
    [
        (int, True, "must be a whole number, not true"),
        (int, 1.5, "must be a whole number, not 1.5"),
        (int, "5", 'must be a whole number, not "5"'),
        (Annotated[int, Bounds(0)], 10**12 + 1, "at most 1,000,000,000,000"),
        (Annotated[int | None, Bounds(1)], 0, "at least 1, not 0"),
        (float, float("nan"), "not nan"),
        (bool, 1, "must be true or false"),
        (str, "a" * 2001, "The most is 2,000"),
        (Annotated[list[int], Bounds(1)], [], "cannot be empty"),
        (Annotated[dict[str, int], Bounds(maximum=1)], {"a": 1, "b": 2}, "too many entries"),
        (str | list[str] | None, 3, "must be text in quotes or a list in [ ], not 3"),
        (Literal["melee", "ranged"], "mele", 'be "melee" or "ranged", not "mele". Did you mean melee?'),
        (Literal[1, 2], True, "must be 1 or 2, not true"),
        (Value, "strenght", "not one of the values. Did you mean strength?"),
        (Key, "a.b", "cannot be a key"),
        (Key, "_", "cannot be a key"),
        (Key, "a" * 41, "at most 40"),
        (Notation, "2d0", "at least 1 side"),
        (Formula, True, "a formula in quotes"),
        (Formula, "1 +", "missing"),
        (Formula, "wounds", '"wounds", which is not known'),
        (Annotated[Formula, Variables("wounds")], "wonds", "Did you mean wounds?"),
    ],
)
def test_faulty_data_is_one_mistake_that_names_the_cause(annotation, data, problem):
    value, [mistake] = read(annotation, data)
    assert value is None
    assert mistake.startswith("x: ")
    assert problem in mistake


def test_a_formula_spells_names_as_their_keys_do():
    formula, mistakes = read(Annotated[Formula, Variables("wounds")] | None, "Agilité - WOUNDS")
    assert (formula.names, mistakes) == ({"agilite", "wounds"}, [])


def test_struct_keys_match_in_any_case_and_may_be_renamed_or_inherited():
    data = {"Label": "Bow", "damage": "d6", "Max-Range": 30, "class": "long range"}
    bow = Weapon(label="Bow", damage=Notation.parse("1d6"), max_range=30, kind="long_range")
    assert read(Weapon, data) == (bow, [])


def test_every_mistake_is_noted_and_the_sound_parts_are_kept():
    data = {
        "bow": {"label": "Bow", "damage": 2, "max_range": 0, "bonuses": {"luck": 1, "Strength": 2}},
        "axe": {"lable": "Axe", "damage": "1d", "upgrade": {"label": "Great axe"}},
    }
    weapons, mistakes = read(dict[Key, Weapon], data)
    assert weapons == {"bow": Weapon(label="Bow", damage=Notation.parse("2"), bonuses={"strength": 2})}
    assert [mistake.split(":")[0] for mistake in mistakes] == [
        "x.bow.max_range",
        "x.bow.bonuses.luck",
        "x.axe.lable",
        "x.axe.damage",
        "x.axe.upgrade.damage",
    ]
    assert mistakes[2].endswith("Did you mean label?")
    assert mistakes[4].endswith("missing.")


def test_a_class_variable_is_not_a_key():
    assert read(Named, {"label": "a", "registry_name": "b"}) == (
        Named(label="a"),
        ["x.registry_name: There is no such key here. You can use label."],
    )


def test_a_list_drops_only_its_faulty_entries():
    assert read(list[int], [1, 2, [], 4]) == ([1, 2, 4], ["x[2]: This must be a whole number, not a list."])


def test_two_spellings_of_one_key_are_a_mistake():
    same = 'x.LOW: This is the same key as "low". Keep only one.'
    assert read(dict[Key, int], {"low": 1, "LOW": 2}) == ({"low": 1}, [same])
    assert read(Span, {"low": 1, "LOW": 2, "high": 3}) == (Span(1, 3), [same])


def test_a_structs_own_refusal_becomes_a_mistake():
    assert read(Span, {"low": 2, "high": 1}) == (None, ["x.high: This is below low."])


def test_mistakes_and_suggestions_are_capped():
    reader = Reader({"values": {f"skill_{n}" for n in range(2000)}})
    assert reader.read(list[list[Value]], [["skil_1"] * 100] * 50, "x") == [[]] * 50
    assert (len(reader.mistakes), reader.overflowed) == (MAX_MISTAKES, True)
    assert "Did you mean skill_1," in reader.mistakes[0].problem
    assert "Did you mean" not in reader.mistakes[-1].problem
