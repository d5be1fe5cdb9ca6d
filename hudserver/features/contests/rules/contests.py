"""Which of two tests beats the other."""

from dataclasses import dataclass

from hudserver.dice.source import Dice
from hudserver.rules.checks import Attempt, TestResult
from hudserver.rules.spec import MOST_REROLLS


@dataclass(frozen=True, slots=True)
class Meeting:
    """The two rolls that count. `winner` is one of them, or None. `ties` are the pairs that were redone."""

    first: TestResult
    second: TestResult
    winner: TestResult | None
    ties: tuple[tuple[TestResult, TestResult], ...]

    @property
    def ties_text(self) -> str:
        return ", ".join(str(first.die if first.total is None else first.total) for first, _ in self.ties)


def oppose(first: Attempt, second: Attempt, dice: Dice) -> Meeting:
    """Rolls both, and settles a tie as the first one's test says. Without a rule, a tie has no winner."""
    rule, ties = first.test.ties, list[tuple[TestResult, TestResult]]()
    while True:
        one, other = first.roll_once(dice), second.roll_once(dice)
        tied = is_tie(one, other)
        if not tied or rule != "reroll" or len(ties) == MOST_REROLLS:
            break
        ties.append((one, other))
    best = {"attacker": one, "defender": other}.get(rule or "") if tied else winner(one, other)
    return Meeting(one, other, best, tuple(ties))


def winner(first: TestResult, second: TestResult) -> TestResult | None:
    """None is a deadlock.

    Rolling under: a lone success wins, then a lone critical, then the higher die.
    Adding: a fumble never wins. Otherwise a lone critical does, and then the higher total.
    """
    ranks = _ranks(first, second)
    if ranks[0] == ranks[1] or not max(ranks)[0]:
        return None
    return first if ranks[0] > ranks[1] else second


def is_tie(first: TestResult, second: TestResult) -> bool:
    """Two that both failed have not tied."""
    one, other = _ranks(first, second)
    return one == other and one[0]


def _ranks(first: TestResult, second: TestResult) -> list[tuple[bool, bool, int]]:
    if first.total is None or second.total is None:
        return [(each.success, each.critical, each.die) for each in (first, second)]
    luck = [each.luck * each.attempt.test.criticals_decide for each in (first, second)]
    return [(luck[0] >= 0, luck[0] > 0, first.total), (luck[1] >= 0, luck[1] > 0, second.total)]
