"""How hard a test is: the terms that a player gives, and the fixed ones that a community has named."""

from dataclasses import dataclass, field, replace

import msgspec

from hudserver.errors import Refusal
from hudserver.rules.checks import Attempt, prepare
from hudserver.rules.names import fold, label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.text import quoted

MOST_NAME_WORDS = 6


def name_key(name: str) -> str:
    """“The Vault Door” and “vault door” are one name."""
    return fold(name).removeprefix("the ")


def difficulty_words(rules: Ruleset) -> set[str]:
    return {name for test in rules.spec.tests.values() for name in (*test.difficulties, *test.aliases)}


def has_targets(rules: Ruleset) -> bool:
    return any(not test.rolls_under for test in rules.spec.tests.values())


class FixedDifficulty(msgspec.Struct, omit_defaults=True):
    """With a `skill`, it is only for that value and its specialisations."""

    name: str
    difficulty: str | None = None
    modifier: int = 0
    target: int | None = None
    skill: str | None = None

    @property
    def key(self) -> str:
        return name_key(self.name)

    def summary(self, rules: Ruleset) -> str:
        parts = [label_of(self.difficulty).lower()] if self.difficulty else []
        parts += [f"{self.modifier:+}"] if self.modifier else []
        parts += [] if self.target is None else [f"target {self.target}"]
        return (", ".join(parts) or "+0") + (f", for {rules.label(self.skill)}" if self.skill else "")


@dataclass
class Terms:
    """`obstacle` and `only_for` are the name and skill of the fixed difficulty among them, if there is one."""

    difficulty: str | None = None
    modifiers: list[tuple[str, int]] = field(default_factory=list)
    target: int | None = None
    obstacle: str = ""
    only_for: str | None = None
    # 1 for advantage, and -1 for disadvantage.
    advantage: int = 0

    def at(self, fixed: FixedDifficulty) -> "Terms":
        """Modifiers can be added to a fixed difficulty, but nothing can replace it."""
        if self.difficulty or self.target is not None:
            raise Refusal(f"{quoted(fixed.name)} sets the difficulty. You can only add +N or -N to it.")
        modifiers = [("", fixed.modifier)] if fixed.modifier else []
        modifiers += self.modifiers
        return Terms(fixed.difficulty, modifiers, fixed.target, fixed.name, fixed.skill, self.advantage)

    def plus(self, cause: str, amount: int) -> "Terms":
        return replace(self, modifiers=[*self.modifiers, (cause, amount)])

    def attempt(self, sheet: Sheet, key: str) -> Attempt:
        rules = sheet.rules
        if key not in rules.values:
            raise Refusal(f"{rules.name} no longer has {rules.label(key)}.")
        if self.only_for not in (None, key, rules.values[key].parent):
            needed = rules.label(self.only_for or "")
            raise Refusal(f"{quoted(self.obstacle)} is a test of {needed}, not {rules.label(key)}.")
        return prepare(
            sheet, key, self.difficulty, self.modifiers, self.target, self.obstacle, self.advantage
        )


class Plan(msgspec.Struct, omit_defaults=True):
    """A test that is settled now and rolled later, on the sheet as it is by then."""

    key: str
    terms: Terms
    comment: str = ""

    def attempt(self, sheet: Sheet) -> Attempt:
        return self.terms.attempt(sheet, self.key)
