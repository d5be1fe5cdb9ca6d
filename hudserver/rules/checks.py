"""Tests: a value, a difficulty and modifiers against the dice."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from hudserver.dice.formula import Formula
from hudserver.dice.notation import Notation, Roll
from hudserver.dice.source import Dice
from hudserver.errors import Refusal
from hudserver.rules import wording
from hudserver.rules.names import label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.spec import MOST_REROLLS, Test, Ties
from hudserver.text import quoted

LARGEST_MODIFIER = 1000
_LONE_DIE = re.compile(r"\[(\d+)\]")


@dataclass(frozen=True, slots=True)
class Attempt:
    """A test that is ready to roll. `bonus` is added to the die, and is None where the die must go under.

    `own_dice` replace the test's, where those depend on the sheet.
    `defended` is whether the target is someone's defence: bands then go by how far it is passed.
    """

    rules: Ruleset
    test: Test
    key: str
    title: str
    target: int
    bonus: int | None
    advantage: int = 0
    has_target: bool = True
    defended: bool = False
    own_dice: Notation | None = None

    @property
    def dice(self) -> Notation:
        return self.own_dice or self.test.dice

    @property
    def ties(self) -> Ties:
        """What comes of equalling the target."""
        if not self.has_target or (self.test.passes_on_equal and not self.defended):
            return "attacker"
        passes = self.bonus is not None or self.rules.spec.settings.pass_on_equal
        return self.test.ties or ("attacker" if passes else "defender")

    def roll(self, dice: Dice) -> "TestResult":
        tied: list[TestResult] = []
        while (result := self.roll_once(dice)).tie and self.ties == "reroll" and len(tied) < MOST_REROLLS:
            tied.append(result)
        return replace(result, tied=tuple(tied)) if tied else result

    def roll_once(self, dice: Dice) -> "TestResult":
        """Advantage rolls all the dice twice, and keeps the better."""
        kept = self.dice.roll(dice)
        dropped = self.dice.roll(dice) if self.advantage else None
        if dropped and (dropped.total - kept.total) * self.leaning > 0:
            kept, dropped = dropped, kept
        return TestResult(self, kept.total, *self._verdict(kept.total, kept.natural), kept, dropped)

    @property
    def leaning(self) -> int:
        """1 where the higher of two rolls is kept, -1 for the lower, and 0 where there is only one."""
        return -self.advantage if self.bonus is None else self.advantage

    def judge(self, die: int, natural: int | None = None) -> "TestResult":
        """`natural` is what the dice show, where their notation adds something to that."""
        return TestResult(self, die, *self._verdict(die, natural))

    def _verdict(self, die: int, natural: int | None) -> tuple[bool, bool, bool, int]:
        """Success, whether it is critical, whether it is an unsettled tie, and the luck of the dice."""
        lead = self.target - die if self.bonus is None else die + self.bonus - self.target
        success = not self.has_target or lead > 0 or (lead == 0 and self.ties == "attacker")
        luck = self._luck(die, die if natural is None or self.dice.counts_successes else natural, success)
        if luck and (self.test.criticals_decide or not self.has_target):
            return luck > 0, True, False, luck
        tie = lead == 0 and self.ties in ("reroll", "stalemate")
        return success, luck == (1 if success else -1), tie, luck

    def _luck(self, die: int, natural: int, success: bool) -> int:
        """1 for a critical success, and -1 for a critical failure."""
        test, better = self.test, -1 if self.bonus is None else 1
        if test.critical is not None and (natural - test.critical) * better >= 0:
            return 1
        if test.fumble is not None and (natural - test.fumble) * better <= 0:
            return -1
        setting = self.rules.spec.settings.criticals if self.bonus is None else "none"
        if setting in ("bands", "both") and not test.critical_success < die < test.critical_failure:
            return 1 if die <= test.critical_success else -1
        if setting in ("doubles", "both") and (die == 100 or (0 < die < 100 and die % 11 == 0)):
            return 1 if success and die != 100 else -1
        return 0


@dataclass(frozen=True, slots=True)
class TestResult:
    """`luck` is 1 or -1 where the dice show a critical or a fumble. `tied` are the rolls that were redone."""

    attempt: Attempt
    die: int
    success: bool
    critical: bool
    tie: bool = False
    luck: int = 0
    kept: Roll | None = None
    dropped: Roll | None = None
    tied: tuple["TestResult", ...] = ()

    @property
    def total(self) -> int | None:
        return None if self.attempt.bonus is None else self.die + self.attempt.bonus

    @property
    def margin(self) -> int:
        """How far the target was passed, or below 0 how far it was missed."""
        return self.attempt.target - self.die if self.total is None else self.total - self.attempt.target

    @property
    def band(self) -> str | None:
        attempt, bands = self.attempt, self.attempt.test.named_bands()
        if not bands:
            return None
        if self.luck and attempt.test.criticals_decide:
            return bands[-1 if self.luck > 0 else 0][0]
        reached = self.margin if attempt.defended else self.total or 0
        return next((name for name, least in reversed(bands) if reached >= least), bands[0][0])

    @property
    def facts(self) -> dict[str, int | str | bool]:
        """For an event, besides its record of a test against a target."""
        facts: dict[str, int | str | bool] = {"band": self.band} if self.band else {}
        if not self.attempt.has_target:
            facts |= {"die": self.die, "total": self.total or 0, "critical": self.critical}
        return facts | ({"tie": True} if self.tie else {})

    @property
    def critical_text(self) -> str:
        good = self.luck > 0 if self.luck else self.success
        return self.attempt.rules.say(wording.CRITICAL_SUCCESS if good else wording.CRITICAL_FAILURE)

    @property
    def outcome(self) -> str:
        if band := self.band:
            return label_of(band).lower() + (f" ({self.critical_text})" if self.critical else "")
        if self.critical:
            return self.critical_text
        plain = wording.TIE if self.tie else wording.SUCCESS if self.success else wording.FAILURE
        return self.attempt.rules.say(plain)

    @property
    def shown(self) -> str:
        """The dice, with any roll that advantage dropped. A test that names its kind shows each die."""

        def told(roll: Roll) -> str:
            if not self.attempt.test.kind:
                return str(roll.total)
            return _LONE_DIE.sub(r"\1", roll.working).removesuffix(" + 0")

        text = told(self.kept) if self.kept else str(self.die)
        return f"{text} (dropped {told(self.dropped)})" if self.dropped else text

    @property
    def sum(self) -> str:
        """The dice and what they come to, as “[3, 4] + 2 = 9”."""
        bonus, shown = self.attempt.bonus, self.shown
        if bonus:
            return f"{shown} {'-' if bonus < 0 else '+'} {abs(bonus)} = {self.total}"
        return shown if shown.partition(" (dropped")[0] == str(self.die) else f"{shown} = {self.die}"

    @property
    def brief(self) -> str:
        """The die and its target, as “51/40”, for a line that goes on to say what came of them."""
        bonus = self.attempt.bonus
        numbers = f"{self.shown}{'' if bonus is None else f'{bonus:+}'}/{self.attempt.target}"
        return f"{numbers} {self.outcome}" if self.critical else numbers

    @property
    def text(self) -> str:
        """For example “51 against 40, failure”."""
        if not self.tied:
            return self._own_text()
        ties = ", ".join(str(each.die if each.total is None else each.total) for each in self.tied)
        return self.attempt.rules.say(wording.REROLLED, ties=ties, result=self._own_text())

    def _own_text(self) -> str:
        attempt, outcome = self.attempt, self.outcome
        say, target, bonus = attempt.rules.say, attempt.target, attempt.bonus
        if not attempt.has_target:
            return say(wording.IN_BAND, total=self.sum, outcome=outcome) if self.critical else self.sum
        if self.band and not attempt.defended:
            return say(wording.IN_BAND, total=self.sum, outcome=outcome)
        if attempt.test.kind:
            return say(wording.AGAINST, total=self.sum, target=target, outcome=outcome)
        if bonus is None:
            return say(wording.UNDER, die=self.shown, target=target, outcome=outcome)
        added = f"{'-' if bonus < 0 else '+'} {abs(bonus)}"
        return say(
            wording.AT_LEAST, die=self.shown, added=added, total=self.total, target=target, outcome=outcome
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
    advantage: int = 0,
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
    title = f"{title} at {quoted(obstacle)}" if obstacle else title
    subject = Subject(sheet, test, key, rule.label, title, value)
    return subject.attempt(difficulty, modifiers, target, advantage)


@dataclass(frozen=True, slots=True)
class Subject:
    """What is being tested: a value on a sheet, or an action with a score.

    `lookup` gives the names in the dice, where they are not the sheet's. `edge` adds to the test's advantage.
    """

    sheet: Sheet
    test: Test
    key: str
    label: str
    title: str
    value: int
    lookup: Callable[[str], int | Notation] | None = None
    edge: int = 0

    def attempt(
        self,
        difficulty: str | None = None,
        modifiers: Sequence[tuple[str, int]] = (),
        target: int | None = None,
        advantage: int = 0,
    ) -> Attempt:
        test, parts = self.test, [self.title]
        # Dice such as (value)d6 have used the value already.
        score = 0 if "value" in test.dice.names else self.value
        if scoring := test.scoring():
            score = self._worked_out(scoring)
        if difficulty := test.aliases.get(difficulty or "", difficulty) or test.default:
            if difficulty not in test.difficulties:
                known = listed([label_of(name).lower() for name in test.difficulties], "or") or "+N or -N"
                raise Refusal(
                    f"{self.label} has no difficulty “{label_of(difficulty).lower()}”. Use {known}."
                )
            step = self._worked_out(test.difficulties[difficulty])
            score += step
            parts.append(f"{label_of(difficulty).lower()} {step:+}")
        for cause, amount in modifiers:
            if abs(amount) > LARGEST_MODIFIER:
                raise Refusal(f"A modifier can be at most {LARGEST_MODIFIER:,} either way.")
            score += amount
            parts.append(f"{cause} {amount:+}".lstrip())
        if test.rolls_under and target is not None:
            raise Refusal(
                f"{self.label} is rolled against your score in it. Use +N or -N to make it easier or harder."
            )
        if advantage := self._advantage(advantage):
            parts.append("advantage" if advantage > 0 else "disadvantage")
        dice, target, bonus = test.throw(score, target, self._worked_out)
        dice = dice.filled(self.lookup or self._number)
        return Attempt(
            self.sheet.rules,
            test,
            self.key,
            ", ".join(parts),
            target or 0,
            bonus,
            advantage,
            has_target=target is not None,
            own_dice=None if dice is test.dice else dice,
        )

    def _advantage(self, claimed: int) -> int:
        """Advantage and disadvantage cancel, however many sources each has."""
        rule = self.test.advantage
        if claimed and rule is False:
            raise Refusal(f"{self.label} is never rolled with advantage or disadvantage.")
        sources = (claimed, self.edge, self._worked_out(rule) if isinstance(rule, Formula) else 0)
        return (max(sources) > 0) - (min(sources) < 0)

    def _number(self, name: str) -> int:
        return self.value if name == "value" else self.sheet.value(name)

    def _worked_out(self, formula: Formula) -> int:
        return formula.evaluate(self._number)
