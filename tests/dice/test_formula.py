import math
import operator
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hudserver.dice.formula import MAX_RESULT, Formula
from hudserver.errors import Refusal

VALUES = {"str": 7, "int": 4, "def": 3, "none": 0, "low": -5, "力": 2}


@pytest.mark.parametrize(
    ("source", "result"),
    [
        (12, 12),
        (-3, -3),
        ("10 + STR * 2", 24),
        ("str / 2 + def / 2", 5),
        ("str // 2 + def // 2", 4),
        ("low / 2", -3),
        ("str % int", 3),
        ("-str + +1", -6),
        ("0.29 * 100", 29),
        ("str × 1.5 − 1 ÷ 2", 10),
        ("（力＋１）＊２", 6),
        ("007 + None", 7),
        ("1 +\r\n 2", 3),
        ("MIN(str, int, def) + max(1, low)", 4),
        ("ceil(str / 2) * 10 + floor(str / 2)", 43),
        ("round(2.5)", 3),
        ("round(-2.5)", -3),
        ("round(2.4) + round(-2.4)", 0),
        ("abs(low)", 5),
        ("clamp(str, 0, 5) + clamp(low, 1, 5) + clamp(def, 0, 5)", 9),
    ],
)
def test_arithmetic_is_exact_and_rounded_down_once(source, result):
    value = Formula.parse(source).evaluate(VALUES.__getitem__)
    assert (value, type(value)) == (result, int)


def test_names_are_lower_case_and_leave_out_the_functions_called():
    formula = Formula.parse(" max(Str, min) + INT ")
    assert formula.names == {"str", "min", "int"}
    assert formula.text == "max(Str, min) + INT"
    assert {formula} == {Formula.parse(formula.text)}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (" ", "empty"),
        ("2 ** 3", r"cannot use '\*\*'"),
        ("2²", "cannot use '²'"),
        ("str > 1", "cannot use '>'"),
        ("str.real", r"cannot use '\.'"),
        ("1 # note", "cannot use '#'"),
        ("1 if str else 2", "missing"),
        ("2 str", "missing"),
        ("2(str)", "missing"),
        ("1e9", "missing"),
        ("max(*str, 1)", "missing"),
        ("(" * 60 + "1 2" + ")" * 60, "missing"),
        ("1,5", "stray comma"),
        ("(1 + 2", "bracket"),
        ("2d6 + 1", "has dice"),
        ("open(1)", "not one of min, max"),
        ("min(1)", "2 or more numbers"),
        ("clamp(1, 2)", "3 numbers"),
        ("1" * 14, "too large"),
        (10**13, "at most"),
        ("1+" * 300 + "1", "too long"),
        ("-" * 499 + "1", "too many steps"),
        ("(" * 240 + "1" + ")" * 240, "too many steps"),
    ],
)
def test_anything_but_arithmetic_is_refused_with_the_cause(source, cause):
    with pytest.raises(Refusal, match=cause):
        Formula.parse(source)


@pytest.mark.parametrize("text", ["str / none", "str // none", "1.5 % none"])
def test_dividing_by_zero_is_a_refusal_that_names_the_formula(text):
    formula = Formula.parse(text)
    with pytest.raises(Refusal, match=f'"{text}" divides by zero'):
        formula.evaluate(VALUES.__getitem__)


def test_a_result_too_large_to_store_is_refused():
    with pytest.raises(Refusal, match="too large"):
        Formula.parse("a * a").evaluate(lambda _: 10**12)


@pytest.mark.slow
@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from([*"+-*/%(),. 019a_²\0", "min(", "round(", "if"])).map("".join) | st.text())
def test_any_text_gives_a_whole_number_or_a_refusal(text):
    try:
        assert type(Formula.parse(text).evaluate(lambda _: 3)) is int
    except Refusal as refusal:
        assert len(str(refusal)) < 220


OPERATIONS = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "({} * {})": operator.mul,
    "({} / {})": operator.truediv,
    "({} // {})": operator.floordiv,
    "({} % {})": operator.mod,
    "min({}, {})": min,
    "max({}, -{})": lambda a, b: max(a, -b),
}


def combined(pattern, left, right):
    """A formula's text and its exact value, which is None once it has divided by zero."""
    text = pattern.format(left[0], right[0])
    if None in (left[1], right[1]) or (right[1] == 0 and ("/" in pattern or "%" in pattern)):
        return text, None
    return text, Fraction(OPERATIONS[pattern](left[1], right[1]))


LEAVES = st.sampled_from([(name, Fraction(value)) for name, value in VALUES.items()]) | st.decimals(
    -99, 99, places=2
).map(lambda number: (str(number), Fraction(number)))
TREES = st.recursive(
    LEAVES, lambda inner: st.builds(combined, st.sampled_from(list(OPERATIONS)), inner, inner), max_leaves=12
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TREES)
def test_formulas_agree_with_exact_arithmetic(tree):
    text, exact = tree
    formula = Formula.parse(text)
    if exact is None or abs(exact) > MAX_RESULT:
        with pytest.raises(Refusal, match="divides by zero" if exact is None else "too large"):
            formula.evaluate(VALUES.__getitem__)
    else:
        assert formula.evaluate(VALUES.__getitem__) == math.floor(exact)
