"""One die of a throw, with its numbers worked out: what each face does, and which dice are kept."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hudserver.dice.arithmetic import Exact
from hudserver.dice.tree import Comparison, Keep, Node, Throw

_FUDGE_FACES = range(-1, 2)
_NO_FACES = range(0)


@dataclass(frozen=True, slots=True)
class Die:
    """A comparison always picks a run of faces, so each is a range, and a die of any size is as quick."""

    faces: range
    rerolls: range
    explodes: range
    successes: range | None
    failures: range

    @classmethod
    def of(cls, throw: Throw, sides: int, value: Callable[[Node], Exact]) -> "Die":
        """`value` works out the targets of the comparisons."""
        faces = range(1, sides + 1) if throw.sides else _FUDGE_FACES

        def meeting(comparison: Comparison | bool | None) -> range:
            if not isinstance(comparison, Comparison):
                return faces[-1:] if comparison else _NO_FACES
            target = math.floor(value(comparison.target))
            start = {">=": target, ">": target + 1, "=": target}.get(comparison.sign, faces.start)
            stop = {"<=": target + 1, "<": target, "=": target + 1}.get(comparison.sign, faces.stop)
            return range(max(start, faces.start), min(stop, faces.stop))

        successes = meeting(throw.success) if throw.success else None
        return cls(faces, meeting(throw.reroll), meeting(throw.explode), successes, meeting(throw.failure))

    def score(self, face: int) -> int:
        """What a kept face adds to the result."""
        return face if self.successes is None else (face in self.successes) - (face in self.failures)

    def turning_points(self) -> set[int]:
        """The faces at the ends of each run of faces that behave alike."""
        runs = (self.faces, self.explodes, self.successes or _NO_FACES, self.failures)
        ends = {face for run in runs if run for face in (run[0] - 1, run[0], run[-1], run[-1] + 1)}
        return {face for face in ends if face in self.faces}


def kept_places(size: int, keep: Keep | None, edge: int) -> Sequence[int]:
    """Which of `size` dice are kept, once they are sorted from worst to best."""
    places = range(size)[edge > 0 : size - (edge < 0)]
    if keep is None:
        return places
    number = min(keep.number, len(places))
    others = len(places) - number
    return {"kh": places[others:], "kl": places[:number], "dh": places[:others], "dl": places[number:]}[
        keep.mode
    ]
