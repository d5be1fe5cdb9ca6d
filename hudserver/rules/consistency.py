"""Mistakes that only show when a ruleset's parts are seen together."""

import re
from collections.abc import Iterator

from hudserver.errors import Refusal
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import fold, key_of
from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.rules.schema import Mistake, PresetMistake, Reader
from hudserver.rules.trial import unworkable
from hudserver.rules.wording import every_phrase, rewording_faults
from hudserver.rules.workload import overwork, tangled_formulas

MOST_DIFFICULTIES = 30
MOST_TEST_DICE = 20
WIDEST_TEST_SPREAD = 1_000
BUTTON_COMMAND_BYTES = 80


def inconsistencies(rules: Ruleset, reader: Reader, *, intact: bool) -> list[Mistake]:
    """Leaves out what may only follow from one of the reader's mistakes.

    Characters and mechanics are tried only where all that they can name is there, so they can trust it.
    """
    faulty = {_entry(mistake.key) for mistake in reader.mistakes}
    tests = list(_tests(rules, reader, faulty))
    found = [*_values(rules, faulty), *tests, *_buttons(rules), *_wording(rules, reader)]
    if not rules.name:
        found.append(Mistake("name", "This cannot be empty."))
    found += tangled_formulas(rules)
    too_much = list(overwork(rules))
    if (
        too_much
        or not intact
        or any(len(t.difficulties) > MOST_DIFFICULTIES for t in rules.spec.tests.values())
    ):
        return found + too_much
    found += unworkable(rules)
    unsound = bool(reader.mistakes or found)
    later = [] if any(each.reads_presets for each in rules.mechanics) else list(_plain_presets(rules))
    for mechanic in rules.mechanics:
        if f"mechanics.{mechanic.key}" not in faulty:
            later += _own_mistakes(mechanic, rules, unsound=unsound)
    return found + [mistake for mistake in later if _entry(mistake.key) not in faulty]


def _entry(path: str) -> str:
    """“Values.Ranged Weapons.max” is in the entry “values.ranged_weapons”."""
    return ".".join(key_of(part) for part in path.split(".")[:2])


def _own_mistakes(mechanic: Mechanic, rules: Ruleset, *, unsound: bool) -> Iterator[Mistake]:
    try:
        for mistake in mechanic.mistakes(rules):
            if isinstance(mistake, PresetMistake):
                yield Mistake(f"presets.{mistake.key}", mistake.problem)
            elif mistake.key.partition(".")[0] in mechanic.tables:
                yield mistake
            else:
                yield Mistake(f"mechanics.{mechanic.key}.{mistake.key}", mistake.problem)
    except Refusal as refusal:
        if not unsound:
            yield Mistake(f"mechanics.{mechanic.key}", str(refusal))


def _values(rules: Ruleset, faulty: set[str]) -> Iterator[Mistake]:
    for pool in rules.pools:
        for key in (pool, maximum_of(pool)):
            if key in rules.spec.values:
                yield Mistake(f"values.{key}", f"The pool {pool} already has this name. Rename one of them.")
        if maximum_of(pool) in rules.pools:
            yield Mistake(f"pools.{maximum_of(pool)}", f"This names the maximum of {pool}. Rename it.")
    owners: dict[str, str] = {}
    blamed = set(faulty)
    for key, rule in rules.values.items():
        place = f"pools.{key}" if key in rules.pools else f"values.{key}"
        if not rule.formula and not rule.min <= rule.default <= rule.max:
            own, group = rules.spec.values[key], f"groups.{rule.group}"
            culprit = group if (own.default, own.min, own.max) == (None, None, None) else place
            if blamed.isdisjoint((place, group)):
                blamed.add(culprit)
                yield Mistake(culprit, f"Its default, {rule.default}, is outside {rule.min} to {rule.max}.")
        for name in dict.fromkeys(map(fold, (key, rule.label, *rule.aliases))):
            if (owner := owners.setdefault(name, key)) != key:
                yield Mistake(place, f"“{name}” already means {owner}. Give one another name.")


def _tests(rules: Ruleset, reader: Reader, faulty: set[str]) -> Iterator[Mistake]:
    for key, test in rules.spec.tests.items():
        if len(test.difficulties) > MOST_DIFFICULTIES:
            yield Mistake(f"tests.{key}.difficulties", f"There can be at most {MOST_DIFFICULTIES}.")
        least, most = test.dice.bounds(lambda _: 1)
        if test.dice.most_dice(lambda _: 1) > MOST_TEST_DICE or most - least >= WIDEST_TEST_SPREAD:
            problem = f"A test can roll {MOST_TEST_DICE} dice, with {WIDEST_TEST_SPREAD:,} possible totals."
            yield Mistake(f"tests.{key}.dice", problem)
        yield from (Mistake(f"tests.{key}.{each.key}", each.problem) for each in test.mistakes())
        named = {f"aliases.{alias}": name for alias, name in test.aliases.items()} | {"default": test.default}
        for place, name in named.items():
            if name and name not in test.difficulties and f"tests.{key}" not in faulty:
                hint = reader.suggestion(name, test.difficulties)
                yield Mistake(f"tests.{key}.{place}", f"There is no difficulty “{name}”.{hint}")


def _buttons(rules: Ruleset) -> Iterator[Mistake]:
    for button in rules.spec.hud.buttons:
        place = f"hud.buttons.{fold(button.label)}"
        if not re.fullmatch("#[0-9a-fA-F]{6}", button.colour):
            yield Mistake(f"{place}.colour", 'Write a colour like "#4a6fa5".')
        # All the buttons travel as one line of a reply, which cannot be split.
        if len(button.command.encode()) > BUTTON_COMMAND_BYTES:
            yield Mistake(f"{place}.command", f"This is too long. The most is {BUTTON_COMMAND_BYTES} bytes.")


def _wording(rules: Ruleset, reader: Reader) -> Iterator[Mistake]:
    for key, template in rules.spec.wording.items():
        if phrase := every_phrase().get(key):
            yield from (Mistake(f"wording.{key}", fault) for fault in rewording_faults(phrase, template))
        else:
            hint = reader.suggestion(key, every_phrase()) or " “ruleset check --phrases” lists them."
            yield Mistake(f"wording.{key}", f"There is no such phrase.{hint}")


def _plain_presets(rules: Ruleset) -> Iterator[Mistake]:
    """Without creation steps, a preset's values are stored as they are written."""
    for name, preset in rules.spec.presets.items():
        if preset.choices:
            yield Mistake(f"presets.{name}.choices", "These need the steps of [mechanics.creation].")
        for key, amount in preset.values.items():
            rule, place = rules.values[key], f"presets.{name}.values.{key}"
            if rule.formula or key in rules.pools:
                yield Mistake(place, "This is worked out from other values. Set those.")
            elif not rule.min <= amount <= rule.max:
                yield Mistake(place, f"This must be from {rule.min:,} to {rule.max:,}, not {amount:,}.")
