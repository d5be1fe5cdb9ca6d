"""The kinds of test that every game can use."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Annotated, ClassVar

from hudserver.dice.formula import Formula
from hudserver.dice.notation import MAX_DICE, Notation
from hudserver.rules.fields import OfValue
from hudserver.rules.schema import Bounds, Key, Mistake
from hudserver.rules.spec import Test, Throw

MOST_BANDS = 12
_ONE_DIE = re.compile(r"1?(?P<die>d(?:\d+|F|%))(?P<rest>[a-z0-9!<>=]*)")
_pool_dice = lru_cache(maxsize=512)(Notation.parse)


class Under(Test):
    """The dice must come out below the score."""

    key: ClassVar[str] = "under"
    rolls_under: ClassVar[bool] = True

    def throw(self, score: int, target: int | None, worked_out: Callable[[Formula], int]) -> Throw:
        return Throw(self.dice, score, None)

    def pointless(self) -> str | None:
        if self.score and not self.score.names and not self.difficulties and self.score.evaluate(len) <= 0:
            return "This always rolls against 0. Give a score that uses value, or leave the score out."
        return None


class Total(Test):
    """The dice and the score must reach a number."""

    key: ClassVar[str] = "total"

    def pointless(self) -> str | None:
        # Dice that can come out below 0, such as 4dF, do have something to reach at 0.
        if self.target or self.dice.names or self.dice.minimum < 0:
            return None
        return 'This always rolls against 0. Give it a target, or use kind = "opposed" for one that has none.'


class Opposed(Test):
    """The dice and the score must beat someone else's. Rolled alone, it only gives the total."""

    key: ClassVar[str] = "opposed"

    def throw(self, score: int, target: int | None, worked_out: Callable[[Formula], int]) -> Throw:
        return Throw(self.dice, (self.target or None) if target is None else target, score)


class _Banded(Test, kw_only=True):
    """`bands` has the lowest total of each. Any but the worst is a success, unless `target` says otherwise."""

    passes_on_equal: ClassVar[bool] = True

    bands: Annotated[dict[Key, int], Bounds(maximum=MOST_BANDS)] = {}

    def named_bands(self) -> list[tuple[str, int]]:
        return sorted(self.bands.items(), key=lambda band: band[1])

    def own_target(self) -> int | None:
        return self.target or (self.named_bands()[1][1] if len(self.bands) > 1 else None)

    def mistakes(self) -> Iterable[Mistake]:
        yield from super().mistakes()
        if len(self.bands) == 1 or len(set(self.bands.values())) < len(self.bands):
            yield Mistake("bands", "Give two or more bands, each with a lowest total of its own.")


class Bands(_Banded, kw_only=True):
    """The dice and the score fall in one of several named bands."""

    key: ClassVar[str] = "bands"

    def throw(self, score: int, target: int | None, worked_out: Callable[[Formula], int]) -> Throw:
        return Throw(self.dice, self.own_target() if target is None else target, score)

    def mistakes(self) -> Iterable[Mistake]:
        yield from super().mistakes()
        if not self.bands:
            yield Mistake("bands", "Name each band and its lowest total, as in { miss = 2, hit = 7 }.")


class DicePool(_Banded, kw_only=True):
    """The score is how many of one die are rolled. A die with a comparison is counted, and any other summed."""

    key: ClassVar[str] = "pool"

    size: OfValue | None = None
    least: Annotated[int, Bounds(0, MAX_DICE)] = 0
    most: Annotated[int, Bounds(1, MAX_DICE)] = MAX_DICE
    keep: OfValue | None = None

    def scoring(self) -> Formula | None:
        return self.size or self.score

    def throw(self, score: int, target: int | None, worked_out: Callable[[Formula], int]) -> Throw:
        number, found = max(self.least, min(score, self.most)), _ONE_DIE.fullmatch(str(self.dice))
        kept = min(number, worked_out(self.keep)) if self.keep else number
        dice = Notation.parse(0)
        if found and kept > 0:
            dice = _pool_dice(f"{number}{found['die']}{found['rest']}{f'kh{kept}' * (kept < number)}")
        if target is None:
            target = self.own_target()
        return Throw(dice, 1 if target is None and self.dice.counts_successes else target, 0)

    def can_meet(self, other: Test) -> bool:
        return super().can_meet(other) and self.dice.counts_successes == other.dice.counts_successes

    def mistakes(self) -> Iterable[Mistake]:
        yield from super().mistakes()
        if not _ONE_DIE.fullmatch(str(self.dice)):
            yield Mistake("dice", 'Give one die, such as "d6" or "d10>=8". “size” says how many are rolled.')
        if self.least > self.most:
            yield Mistake("least", f"This cannot be above most, which is {self.most}.")
        if self.keep and self.dice.counts_successes:
            yield Mistake("keep", "This is for dice that are summed, and these are counted.")
