"""Which of two tests beats the other."""

from hudserver.rules.checks import TestResult


def winner(first: TestResult, second: TestResult) -> TestResult | None:
    """None is a deadlock.

    Rolling under: a lone success wins, then a lone critical, then the higher die. Adding: the higher total.
    """
    if first.total is not None and second.total is not None:
        ranks = [(True, False, first.total), (True, False, second.total)]
    else:
        ranks = [(each.success, each.critical, each.die) for each in (first, second)]
    if ranks[0] == ranks[1] or not max(ranks)[0]:
        return None
    return first if ranks[0] > ranks[1] else second
