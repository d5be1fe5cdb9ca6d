"""Limits on the work that a ruleset can ask of a roll, a sheet or a new character.

Work is counted in the names, numbers and signs of formulas, before any of them is evaluated.
"""

import graphlib
from collections.abc import Iterator
from dataclasses import replace

from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.rules.schema import Mistake

DEEPEST_FORMULA_CHAIN = 8
MOST_WORK_PER_VALUE = 300
MOST_WORK_PER_SHEET = 6_000
MOST_WORK_PER_DRAFT = 100_000
MOST_WORK_FOR_PRESETS = 600_000
MOST_LABEL_BYTES = 10_000
_CYCLE_NAMES_SHOWN = 10


def formula_place(rules: Ruleset, key: str) -> str:
    return f"values.{key}.formula" if key in rules.spec.values else f"pools.{key.removesuffix('_max')}.max"


def drop_formula(rules: Ruleset, key: str) -> None:
    """Takes a reported formula out of a ruleset that is being refused, so that the checks can go on."""
    rules.values[key] = replace(rules.values[key], formula=None)


def tangled_formulas(rules: Ruleset) -> Iterator[Mistake]:
    """Cycles, long chains and wide fans. Afterwards, any one value is quick to work out."""
    uses = {key: sorted(rule.formula.names) for key, rule in rules.values.items() if rule.formula}
    while True:
        try:
            order = list(graphlib.TopologicalSorter(uses).static_order())
            break
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            shown = " > ".join(circle[:_CYCLE_NAMES_SHOWN]) + " > ..." * (len(circle) > _CYCLE_NAMES_SHOWN)
            yield Mistake(formula_place(rules, circle[0]), f"Formulas form a cycle: {shown}. Break it.")
            drop_formula(rules, circle[0])
            del uses[circle[0]]
    depth: dict[str, int] = {}
    spoilt: set[str] = set()
    for key in filter(uses.__contains__, order):
        depth[key] = max((depth.get(used, 0) + 1 for used in uses[key]), default=0)
        if spoilt.isdisjoint(uses[key]):
            if depth[key] > DEEPEST_FORMULA_CHAIN:
                problem = f"Formulas can build on each other {DEEPEST_FORMULA_CHAIN} deep."
            elif _work(rules, key) > MOST_WORK_PER_VALUE:
                problem = (
                    f"With the formulas that it builds on, this has over {MOST_WORK_PER_VALUE} names, "
                    "numbers and signs. Simplify them."
                )
            else:
                continue
            yield Mistake(formula_place(rules, key), problem)
        spoilt.add(key)
        drop_formula(rules, key)


def overwork(rules: Ruleset) -> Iterator[Mistake]:
    """What is too much in total. The formulas must be untangled first."""
    work = {key: _work(rules, key) for key in rules.values}
    sheet = sum(work.values())
    # Every change to a number works out each pool's maximum, before and after.
    pools = sum(work[maximum_of(pool)] for pool in rules.pools)
    draft = sheet * sum(each.passes_per_character() for each in rules.mechanics)
    presets = rules.spec.presets.values()
    answers = sum(len(each.values) + sum(map(len, each.choices.values())) for each in presets)
    if sum(len(rule.label.encode()) for rule in rules.values.values()) > MOST_LABEL_BYTES:
        yield Mistake("values", f"A sheet would be too long. Keep all labels to {MOST_LABEL_BYTES:,} bytes.")
    if pools > MOST_WORK_PER_VALUE:
        yield Mistake("pools", "The maximums would be too slow to work out. Use simpler formulas.")
    elif sheet > MOST_WORK_PER_SHEET:
        yield Mistake("values", "A sheet would be too slow to work out. Use fewer or simpler formulas.")
    elif draft > MOST_WORK_PER_DRAFT:
        problem = "Making a character would be too slow. Use fewer steps, values or formulas."
        yield Mistake("mechanics.creation.steps", problem)
    elif len(presets) * draft + answers * (2 * pools + max(work.values(), default=0)) > MOST_WORK_FOR_PRESETS:
        yield Mistake("presets", "These would be too slow to work out. Keep fewer.")


def _work(rules: Ruleset, key: str) -> int:
    """A sheet works out each value once, however many formulas on the way name it."""
    total, seen, waiting = 0, {key}, [key]
    while waiting:
        rule = rules.values.get(waiting.pop())
        total += 1
        if rule and rule.formula:
            total += rule.formula.parts
            waiting += rule.formula.names - seen
            seen |= rule.formula.names
    return total
