"""Working out sample characters, to find the formulas that have no answer."""

from collections.abc import Iterator
from contextlib import suppress

from hudserver.errors import Refusal
from hudserver.rules.checks import prepare
from hudserver.rules.fields import LARGEST_VALUE
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Mistake
from hudserver.rules.sheet import Sheet, default_sheet
from hudserver.rules.workload import drop_formula, formula_place

_ADVICE = "To divide safely, write x / max(1, y)."


def unworkable(rules: Ruleset) -> Iterator[Mistake]:
    """What fails for a character with every default, of no race or of any."""
    for race in ("", *(key for key, race in rules.spec.races.items() if race.modifiers)):
        sheet = default_sheet(rules)
        sheet.character.profile["race"] = race
        who = f"For a new {race or 'character'}"
        for key, refusal in _failing_values(sheet):
            yield Mistake(formula_place(rules, key), f"{who}: {refusal} {_ADVICE}")
            drop_formula(rules, key)
        if not race:
            yield from (Mistake(key, f"{who}: {why} {_ADVICE}") for key, why in _failing_tests(sheet))
            with suppress(Refusal):  # Only where a formula that was just reported is missed by another.
                yield from _pools_out_of_range(sheet)


def risks(rules: Ruleset) -> Iterator[Mistake]:
    """What fails at the ends of the values' ranges, which play may never reach."""
    for end in ("min", "max"):
        sheet = default_sheet(rules)
        plain = (rule for rule in rules.values.values() if not rule.formula)
        sheet.character.values = {rule.key: getattr(rule, end) for rule in plain}
        for key, refusal in _failing_values(sheet):
            yield Mistake(formula_place(rules, key), f"With every value at its {end}: {refusal}")
            break


def _failing_values(sheet: Sheet) -> Iterator[tuple[str, Refusal]]:
    """Each formula that fails by its own fault, and not by that of one that it builds on."""
    rules, known = sheet.rules, dict[str, int]()

    def settle(key: str) -> Iterator[tuple[str, Refusal]]:
        if key in known:
            return
        rule = rules.values[key]
        known[key] = sheet.stored(key) + modifiers.get(key, 0)
        if rule.formula:
            for name in sorted(rule.formula.names):
                yield from settle(name)
            try:
                known[key] += rule.formula.evaluate(known.__getitem__)
            except Refusal as refusal:
                known[key] = 1
                yield key, refusal

    race = rules.spec.races.get(sheet.character.profile.get("race", ""))
    modifiers = race.modifiers if race else {}
    for key in list(rules.values):
        yield from settle(key)


def _pools_out_of_range(sheet: Sheet) -> Iterator[Mistake]:
    for pool in sheet.rules.pools:
        if (most := sheet.maximum(pool)) > LARGEST_VALUE:
            problem = f"For a new character this is {most:,}. The most is {LARGEST_VALUE:,}."
            yield Mistake(f"pools.{pool}.max", problem)


def _failing_tests(sheet: Sheet) -> Iterator[tuple[str, Refusal]]:
    rules = sheet.rules
    rolled = {rule.test: key for key, rule in rules.values.items() if rule.test}
    for name, key in rolled.items():
        for difficulty in rules.spec.tests[name].difficulties or [None]:
            try:
                prepare(sheet, key, difficulty)
            except Refusal as refusal:
                yield f"tests.{name}", refusal
                break
