"""Counts the equally likely ways in which a roll can reach each total."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import accumulate, product

from hudserver.dice.arithmetic import FUNCTIONS, OPERATORS, Exact
from hudserver.dice.bounds import fixed
from hudserver.dice.die import Die, kept_places
from hudserver.dice.limits import MAX_DICE, MAX_EXPLOSIONS, MAX_OUTCOMES, MAX_SIDES, BadDice
from hudserver.dice.tree import Brackets, Call, Labelled, Node, Number, Product, Sum, Throw

Ways = dict[Exact, int]

# A step is about one multiplication and one addition.
MAX_STEPS = 1_000_000
_STEPS_PER_FRACTION = 15
_STEPS_PER_HAND = 5


class Counting:
    """Each piece of work is paid for before it is done, so a roll that is too involved is refused early."""

    def __init__(self, text: str) -> None:
        self._text = text if len(text) <= 40 else "That roll"
        self._steps_left = MAX_STEPS

    def ways(self, node: Node) -> Ways:
        match node:
            case Throw():
                return self._throw(node)
            case Brackets() | Labelled():
                return self.ways(node.inner)
            case Sum():
                ways: Ways = {0: 1}
                for sign, part in node.parts:
                    ways = self._plus(ways, sign, part)
                return ways
            case Product():
                return self._combined(node.of, self.ways(node.left), self.ways(node.right), node.sign == "/")
            case Call():
                function, each = FUNCTIONS[node.function][0], [self.ways(part) for part in node.arguments]
                if node.function in ("min", "max"):
                    return reduce(lambda a, b: self._combined(function, a, b), each)
                self._spend(_STEPS_PER_FRACTION * math.prod(map(len, each)))
                return _gathered(
                    (function(*(value for value, _ in row)), math.prod(count for _, count in row))
                    for row in product(*(ways.items() for ways in each))
                )
        return {fixed(node): 1}

    def repeated(self, ways: Ways, times: int) -> Ways:
        """The sum of that many whole-number results."""
        if times == 1:
            return ways
        low, high = int(min(ways)), int(max(ways))
        size = (high - low) * times + 1
        self._allow_totals(size)
        # The counts are laid side by side in one long number, whose power holds the counts of the sum.
        width = (sum(ways.values()) ** times).bit_length() // 8 + 1
        at_once, one_by_one = int((size * width) ** 1.585 / 500), size * len(ways) * (1 + width // 500)
        self._spend(min(at_once, one_by_one))
        if one_by_one < at_once:
            return _power(ways, times, size)
        packed = b"".join(ways.get(total, 0).to_bytes(width, "little") for total in range(low, high + 1))
        power = (int.from_bytes(packed, "little") ** times).to_bytes(size * width, "little")
        counts = (int.from_bytes(power[at * width : (at + 1) * width], "little") for at in range(size))
        return {total: count for total, count in enumerate(counts, low * times) if count}

    def _plus(self, ways: Ways, sign: int, part: Node) -> Ways:
        if isinstance(part, Throw) and part == Throw(part.count, part.sides):
            count, sides = part.count, part.sides
            if (
                isinstance(count, Number)
                and isinstance(sides, Number)
                and _are_whole(ways)
                and 0 < count.value <= MAX_DICE
                and sides.value > 0
            ):
                return self._plus_plain(ways, sign, int(count.value), range(1, int(sides.value) + 1))
        return self._combined(OPERATORS["+" if sign > 0 else "-"], ways, self.ways(part))

    def _plus_plain(self, ways: Ways, sign: int, count: int, faces: range) -> Ways:
        low, high, sides = int(min(ways)), int(max(ways)), len(faces)
        self._allow_totals(high - low + count * (sides - 1) + 1)
        self._spend(count * (high - low + count * sides // 2) // 2)
        counts = [ways.get(total, 0) for total in range(low, high + 1)]
        # A die spreads the totals alike whether added or taken away; its sign only moves the lowest.
        for _ in range(count):
            running = list(accumulate(counts + [0] * (sides - 1)))
            counts = [upto - before for upto, before in zip(running, [0] * sides + running, strict=False)]
        low += count * (faces[0] if sign > 0 else -faces[-1])
        return {total: each for total, each in enumerate(counts, low) if each}

    def _throw(self, throw: Throw) -> Ways:
        counts = self._whole(throw.count, MAX_DICE)
        sizes = self._whole(throw.sides, MAX_SIDES) if throw.sides else {3: 1}
        self._spend(50 * len(counts) * len(sizes))
        cases = [
            (
                a * b,
                self._dice(throw, int(count), Die.of(throw, int(sides), fixed))
                if count and sides
                else {0: 1},
            )
            for (count, a), (sides, b) in product(counts.items(), sizes.items())
        ]
        every = [sum(ways.values()) for _, ways in cases]
        common = math.lcm(*every)
        self._spend(sum(len(ways) for _, ways in cases) * (1 + common.bit_length() // 500))
        scales = [weight * common // own for (weight, _), own in zip(cases, every, strict=True)]
        return _gathered(
            (total, count * scale)
            for (_, ways), scale in zip(cases, scales, strict=True)
            for total, count in ways.items()
        )

    def _whole(self, node: Node, most: int) -> Ways:
        return _gathered((max(0, min(math.floor(value), most)), n) for value, n in self.ways(node).items())

    def _dice(self, throw: Throw, count: int, die: Die) -> Ways:
        if throw == Throw(throw.count, throw.sides):
            return self._plus_plain({0: 1}, 1, count, die.faces)
        self._allow_totals(len(die.faces))
        self._spend(_STEPS_PER_HAND * len(die.faces))
        scale = len(die.faces) if die.rerolls else 1
        faces = {face: (face not in die.rerolls) * scale + len(die.rerolls) for face in die.faces}
        size = count + abs(throw.edge)
        if throw.keep and die.explodes:
            return self._kept_of_exploding(throw, size, die, faces)
        if throw.keep:
            return self._kept(throw, size, [(die.score(face), ways) for face, ways in faces.items()])
        run = self._run(die, faces)
        return self._kept(throw, size, sorted(run.items())) if throw.edge else self.repeated(run, count)

    def _run(self, die: Die, faces: dict[int, int]) -> Ways:
        """What one die adds, with its explosions. It is built backwards, from the die that may not explode."""
        run = _gathered((die.score(face), ways) for face, ways in faces.items())
        again = _gathered((die.score(face), faces[face]) for face in die.explodes)
        ending = _gathered(
            (die.score(face), ways) for face, ways in faces.items() if face not in die.explodes
        )
        for _ in range(MAX_EXPLOSIONS if again else 0):
            every = sum(run.values())
            longer = self._combined(OPERATORS["+"], again, run)
            run = _gathered([*longer.items(), *((score, ways * every) for score, ways in ending.items())])
        return run

    def _kept(self, throw: Throw, size: int, ranked: list[tuple[Exact, int]]) -> Ways:
        """Deals out the results from worst to best, choosing each time how many of the dice show that one."""
        places = kept_places(size, throw.keep, throw.edge)
        kept_before = [sum(place < at for place in places) for at in range(size + 1)]
        spread = int(max(score for score, _ in ranked) - min(score for score, _ in ranked))
        rows = sum((kept_before[at] * spread // 2 + 1) * (size - at + 1) for at in range(size + 1))
        self._spend(len(ranked) * (rows + size * size))
        dealt: list[Counter[Exact]] = [Counter({0: 1}), *(Counter() for _ in range(size))]
        for score, weight in ranked:
            for done in reversed(range(size)):
                for more in range(1, size - done + 1):
                    factor = math.comb(size - done, more) * weight**more
                    added, into = score * (kept_before[done + more] - kept_before[done]), dealt[done + more]
                    for total, ways in dealt[done].items():
                        into[total + added] += ways * factor
        return dict(dealt[size])

    def _kept_of_exploding(self, throw: Throw, size: int, die: Die, faces: dict[int, int]) -> Ways:
        """Follows the dice one by one. A hand is the lowest and highest faces so far, and the sum of the others."""
        assert throw.keep
        mode, number = throw.keep
        lowest = number * (mode[1] == "l") + (throw.edge > 0)
        held = lowest + number * (mode[1] == "h") + (throw.edge < 0)
        every = sum(faces.values())
        hands: Counter[tuple[tuple[int, ...], int]] = Counter({((), 0): 1})
        for _ in range(size):
            rolling, hands = hands, Counter()
            for left in reversed(range(MAX_EXPLOSIONS + 1)):
                self._spend(_STEPS_PER_HAND * len(rolling) * len(faces))
                before, rolling, unrolled = rolling, Counter(), every**left
                for ((hand, others), ways), (face, weight) in product(before.items(), faces.items()):
                    grown = sorted((*hand, face))
                    middle = die.score(grown.pop(lowest)) if len(grown) > held else 0
                    after = tuple(grown), others + middle * (mode[0] == "d")
                    if left and face in die.explodes:
                        rolling[after] += ways * weight
                    else:
                        hands[after] += ways * weight * unrolled
        return _gathered(
            (others + sum(die.score(hand[at]) for at in kept_places(len(hand), throw.keep, throw.edge)), ways)
            for (hand, others), ways in hands.items()
        )

    def _combined(self, apply: Callable[..., Exact], left: Ways, right: Ways, divides: bool = False) -> Ways:
        is_quick = not divides and _are_whole(left) and _are_whole(right)
        self._spend(len(left) * len(right) * (2 if is_quick else _STEPS_PER_FRACTION))
        ways = _gathered((apply(a, b), m * n) for a, m in left.items() for b, n in right.items())
        self._allow_totals(len(ways))
        return ways

    def _allow_totals(self, totals: int) -> None:
        if totals > MAX_OUTCOMES:
            raise BadDice(
                f"{self._text} has too many possible totals for exact odds. The most is {MAX_OUTCOMES:,}."
            )

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise BadDice(
                f"{self._text} can fall in too many ways for exact odds. Try fewer or smaller dice."
            )


def _power(ways: Ways, times: int, size: int) -> Ways:
    """Works out each total's count from those below it, by J. C. P. Miller's rule for a polynomial's power."""
    low = int(min(ways))
    steps = [(int(total) - low, count) for total, count in ways.items() if total != low]
    counts = [ways[low] ** times]
    for at in range(1, size):
        weighed = sum(
            ((times + 1) * step - at) * count * counts[at - step] for step, count in steps if step <= at
        )
        counts.append(weighed // (at * ways[low]))
    return {total: count for total, count in enumerate(counts, low * times) if count}


def _are_whole(ways: Ways) -> bool:
    return all(isinstance(total, int) for total in ways)


def _gathered(pairs: Iterable[tuple[Exact, int]]) -> Ways:
    ways: Ways = {}
    for total, count in pairs:
        ways[total] = ways.get(total, 0) + count
    return ways


def rounded_down(ways: Ways) -> Ways:
    return _gathered((math.floor(total), count) for total, count in ways.items())
