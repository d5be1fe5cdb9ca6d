"""Formulas that could divide by zero once an effect or a blow has changed a sheet."""

from collections.abc import Iterator, Mapping

from msgspec import structs

from hudserver.dice.formula import Formula
from hudserver.dice.notation import Notation
from hudserver.errors import Refusal
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Mistake


def unsafe_divisions(rules: Ruleset) -> Iterator[Mistake]:
    """Such a formula would refuse an action after its dice were rolled."""
    spec = rules.spec
    for table, entries in (("values", spec.values), ("pools", spec.pools), ("tests", spec.tests)):
        for key, entry in entries.items():
            for place, formula in _formulas(f"{table}.{key}", structs.asdict(entry)):
                if divisor := _unsafe_divisor(formula):
                    yield Mistake(
                        place, f"This divides by {divisor}, which could be 0. Write max(1, {divisor})."
                    )


def _formulas(place: str, written: object) -> Iterator[tuple[str, Formula]]:
    if isinstance(written, Formula):
        yield place, written
    elif isinstance(written, Mapping):
        for key, each in written.items():
            yield from _formulas(f"{place}.{key}", each)


def _unsafe_divisor(formula: Formula) -> str | None:
    if not {"/", "%", "÷"} & set(formula.text):
        return None
    try:
        return Notation.parse(formula.text).unsafe_divisor()
    except Refusal:
        # A formula can be longer than dice may be.
        return None
