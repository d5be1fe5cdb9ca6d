"""Tests: a value, a difficulty and modifiers against the dice."""

from collections.abc import Sequence
from dataclasses import dataclass

from hudserver.dice.formula import Formula
from hudserver.dice.source import Dice
from hudserver.errors import Refusal
from hudserver.rules import wording
from hudserver.rules.names import label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.spec import Test
from hudserver.text import quoted

LARGEST_MODIFIER = 1000


@dataclass(frozen=True, slots=True)
class Attempt:
    """A test that is ready to roll. `bonus` is added to the die, and is None where the die must go under."""

    rules: Ruleset
    test: Test
    key: str
    title: str
    target: int
    bonus: int | None

    def roll(self, dice: Dice) -> "TestResult":
        return self.judge(self.test.dice.roll(dice).total)

    def judge(self, die: int) -> "TestResult":
        if self.bonus is not None:
            return TestResult(self, die, die + self.bonus >= self.target, critical=False)
        settings = self.rules.spec.settings
        success = die < self.target or (settings.pass_on_equal and die == self.target)
        if settings.criticals in ("bands", "both"):
            if die <= self.test.critical_success:
                return TestResult(self, die, success=True, critical=True)
            if die >= self.test.critical_failure:
                return TestResult(self, die, success=False, critical=True)
        if settings.criticals in ("doubles", "both"):
            if die == 100:
                return TestResult(self, die, success=False, critical=True)
            return TestResult(self, die, success, critical=0 < die < 100 and die % 11 == 0)
        return TestResult(self, die, success, critical=False)


@dataclass(frozen=True, slots=True)
class TestResult:
    attempt: Attempt
    die: int
    success: bool
    critical: bool

    @property
    def total(self) -> int | None:
        return None if self.attempt.bonus is None else self.die + self.attempt.bonus

    @property
    def outcome(self) -> str:
        say = self.attempt.rules.say
        if self.critical:
            return say(wording.CRITICAL_SUCCESS if self.success else wording.CRITICAL_FAILURE)
        return say(wording.SUCCESS if self.success else wording.FAILURE)

    @property
    def brief(self) -> str:
        """The die and its target, as “51/40”, for a line that goes on to say what came of them."""
        bonus = self.attempt.bonus
        numbers = f"{self.die}{'' if bonus is None else f'{bonus:+}'}/{self.attempt.target}"
        return f"{numbers} {self.outcome}" if self.critical else numbers

    @property
    def text(self) -> str:
        """For example “51 against 40, failure”."""
        rules, target, bonus = self.attempt.rules, self.attempt.target, self.attempt.bonus
        outcome = self.outcome
        if bonus is None:
            return rules.say(wording.UNDER, die=self.die, target=target, outcome=outcome)
        added = f"{'-' if bonus < 0 else '+'} {abs(bonus)}"
        return rules.say(
            wording.AT_LEAST, die=self.die, added=added, total=self.total, target=target, outcome=outcome
        )


def test_for(rules: Ruleset, key: str) -> Test:
    name = rules.values[key].test
    if name is None:
        raise Refusal(f"{rules.label(key)} is not something that is rolled.")
    return rules.spec.tests[name]


def prepare(
    sheet: Sheet,
    key: str,
    difficulty: str | None = None,
    modifiers: Sequence[tuple[str, int]] = (),
    target: int | None = None,
    obstacle: str = "",
) -> Attempt:
    """`modifiers` are (cause, amount), and the cause may be empty. `target` replaces a test's fixed one.

    `obstacle` is the name of the fixed difficulty that these terms came from.
    """
    rules = sheet.rules
    test, rule = test_for(rules, key), rules.values[key]
    value, title = sheet.value(key), rule.label
    if rule.parent and not sheet.permanent(key):
        value += sheet.value(rule.parent)
        title += f" on {rules.label(rule.parent)}"

    def worked_out(formula: Formula) -> int:
        return formula.evaluate(lambda name: value if name == "value" else sheet.value(name))

    score = worked_out(test.score) if test.score else value
    parts = [f"{title} at {quoted(obstacle)}" if obstacle else title]
    if difficulty := test.aliases.get(difficulty or "", difficulty) or test.default:
        if difficulty not in test.difficulties:
            known = listed([label_of(name).lower() for name in test.difficulties], "or") or "+N or -N"
            raise Refusal(f"{rule.label} has no difficulty “{label_of(difficulty).lower()}”. Use {known}.")
        step = worked_out(test.difficulties[difficulty])
        score += step
        parts.append(f"{label_of(difficulty).lower()} {step:+}")
    for cause, amount in modifiers:
        if abs(amount) > LARGEST_MODIFIER:
            raise Refusal(f"A modifier can be at most {LARGEST_MODIFIER:,} either way.")
        score += amount
        parts.append(f"{cause} {amount:+}".lstrip())
    if test.compare == "under":
        if target is not None:
            raise Refusal(
                f"{rule.label} is rolled against your score in it. Use +N or -N to make it easier or harder."
            )
        return Attempt(rules, test, key, ", ".join(parts), score, None)
    return Attempt(rules, test, key, ", ".join(parts), test.target if target is None else target, score)
