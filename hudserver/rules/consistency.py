"""Mistakes that only show when a ruleset's parts are seen together."""

import graphlib
import re
from collections.abc import Iterator

from hudserver.rules.names import did_you_mean, fold, listed
from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.rules.schema import Mistake
from hudserver.rules.wording import PHRASES, blanks

DEEPEST_FORMULA_CHAIN = 8


def inconsistencies(rules: Ruleset, *, whole: bool) -> list[Mistake]:
    """Mechanics check themselves only against a ruleset that is otherwise sound, so they can trust it."""
    found = [*_values(rules), *_formula_chains(rules), *_tests(rules), *_buttons(rules), *_wording(rules)]
    if whole and not found:
        for mechanic in rules.mechanics:
            found += [
                Mistake(f"mechanics.{mechanic.key}.{m.key}", m.problem) for m in mechanic.mistakes(rules)
            ]
    return found


def _place(rules: Ruleset, key: str) -> str:
    return f"values.{key}.formula" if key in rules.spec.values else f"pools.{key.removesuffix('_max')}.max"


def _values(rules: Ruleset) -> Iterator[Mistake]:
    for pool in rules.pools:
        for key in (pool, maximum_of(pool)):
            if key in rules.spec.values:
                yield Mistake(f"values.{key}", f"The pool {pool} already has this name. Rename one of them.")
    owners: dict[str, str] = {}
    for key, rule in rules.values.items():
        if not rule.formula and not rule.min <= rule.default <= rule.max:
            yield Mistake(
                f"values.{key}", f"Its default, {rule.default}, is outside {rule.min} to {rule.max}."
            )
        for name in (key, rule.label, *rule.aliases):
            if (owner := owners.setdefault(fold(name), key)) != key:
                yield Mistake(f"values.{key}", f"“{name}” already means {owner}. Give one another name.")


def _formula_chains(rules: Ruleset) -> Iterator[Mistake]:
    uses = {key: set(rule.formula.names) for key, rule in rules.values.items() if rule.formula}
    while True:
        try:
            order = list(graphlib.TopologicalSorter(uses).static_order())
            break
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            yield Mistake(_place(rules, circle[0]), f"Formulas form a cycle: {' > '.join(circle)}. Break it.")
            del uses[circle[0]]
    depth: dict[str, int] = {}
    for key in order:
        depth[key] = max((depth[used] + 1 for used in uses.get(key, ())), default=0)
        if depth[key] == DEEPEST_FORMULA_CHAIN + 1:
            yield Mistake(
                _place(rules, key), f"Formulas can build on each other {DEEPEST_FORMULA_CHAIN} deep."
            )


def _tests(rules: Ruleset) -> Iterator[Mistake]:
    for key, test in rules.spec.tests.items():
        named = {f"aliases.{alias}": name for alias, name in test.aliases.items()} | {"default": test.default}
        for place, name in named.items():
            if name and name not in test.difficulties:
                hint = did_you_mean(name, list(test.difficulties))
                yield Mistake(f"tests.{key}.{place}", f"There is no difficulty “{name}”.{hint}")


def _buttons(rules: Ruleset) -> Iterator[Mistake]:
    for position, button in enumerate(rules.spec.hud.buttons):
        if not re.fullmatch("#[0-9a-fA-F]{6}", button.colour):
            yield Mistake(f"hud.buttons[{position}].colour", 'Write a colour like "#4a6fa5".')


def _wording(rules: Ruleset) -> Iterator[Mistake]:
    for key, template in rules.spec.wording.items():
        if key not in PHRASES:
            yield Mistake(f"wording.{key}", f"There is no such phrase.{did_you_mean(key, list(PHRASES))}")
        elif unknown := blanks(template) - (known := blanks(PHRASES[key].template)):
            offered = listed([f"{{{name}}}" for name in sorted(known)]) or "no blanks"
            yield Mistake(
                f"wording.{key}", f"There is no blank {{{min(unknown)}}}. This phrase has {offered}."
            )
