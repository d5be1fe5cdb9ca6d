"""The least and the most that a roll can give, and the checks that are made before any die is rolled."""

import math
from itertools import product

from hudserver.dice.arithmetic import FUNCTIONS, Exact
from hudserver.dice.die import Die, kept_places
from hudserver.dice.limits import (
    MAX_DICE,
    MAX_EXPLOSIONS,
    MAX_SIDES,
    MAX_TOTAL,
    BadDice,
    too_many_dice,
    too_many_sides,
)
from hudserver.dice.tree import (
    Brackets,
    Call,
    Labelled,
    Name,
    Node,
    Number,
    Product,
    Sum,
    Throw,
    names_in,
    throws,
    walk,
    with_children,
)

Span = tuple[Exact, Exact]


def span(node: Node) -> Span:
    """No result lies outside it. A name that has not been looked up may be any number."""
    match node:
        case Number():
            return node.value, node.value
        case Name():
            return -MAX_TOTAL, MAX_TOTAL
        case Brackets() | Labelled():
            return span(node.inner)
        case Sum():
            ends = [sorted(sign * end for end in span(part)) for sign, part in node.parts]
            return sum(low for low, _ in ends), sum(high for _, high in ends)
        case Product():
            return _of_product(node)
        case Call():
            lows, highs = zip(*map(span, node.arguments), strict=True)
            function = FUNCTIONS[node.function][0]
            low, high = sorted((function(*lows), function(*highs)))
            return 0 if node.function == "abs" and lows[0] < 0 < highs[0] else low, high
    return _of_throw(node)


def fixed(node: Node) -> Exact:
    """The value of a part that has no dice."""
    return span(node)[0]


def whole_span(node: Node, most: int) -> tuple[int, int]:
    """The span of a number of dice or of sides, which is kept from 0 to `most`."""
    low, high = (max(0, min(math.floor(end), most)) for end in span(node))
    return low, high


def sides_span(throw: Throw) -> tuple[int, int]:
    return whole_span(throw.sides, MAX_SIDES) if throw.sides else (3, 3)


def may_be_zero(node: Node) -> bool:
    low, high = span(node)
    return low <= 0 <= high


def folded(node: Node) -> Node:
    """With each part that has no dice worked out, where it comes to a whole number."""
    if not throws(node) and (value := fixed(node)).denominator == 1:
        return Number(int(value)) if value >= 0 else Brackets(Sum(((-1, Number(-int(value))),)))
    return with_children(node, folded)


def _of_product(node: Product) -> Span:
    left, right = span(node.left), span(node.right)
    certain = left[0] == left[1] and right[0] == right[1]
    if node.sign == "%" and not certain:
        whole = all(isinstance(end, int) for end in left + right) and not set("/.") & set(str(node))
        return min(0, right[0] + whole), max(0, right[1] - whole)
    if node.sign != "*" and right[0] != right[1] and right[0] <= 0 <= right[1]:
        return -MAX_TOTAL, MAX_TOTAL
    corners = [node.of(a, b) for a, b in product(left, right)]
    return min(corners), max(corners)


def _of_throw(throw: Throw) -> Span:
    ends: list[int] = []
    for count, sides in product(set(whole_span(throw.count, MAX_DICE)), set(sides_span(throw))):
        ends += _ends(throw, count, Die.of(throw, sides, fixed)) if count and sides else [0]
    return min(ends), max(ends)


def _ends(throw: Throw, count: int, die: Die) -> list[int]:
    """The extremes come when every die shows the same faces: some that explode, then one that ends the run."""
    faces = die.turning_points()
    runs = [[face] for face in faces if face not in die.explodes]
    for again, last in product([face for face in faces if face in die.explodes], faces):
        runs.append([again] * MAX_EXPLOSIONS + [last])
    if throw.keep is None:
        return [count * sum(map(die.score, run)) for run in runs]
    ends = []
    for run in runs:
        pool = sorted(run * (count + abs(throw.edge)))
        ends.append(sum(die.score(pool[at]) for at in kept_places(len(pool), throw.keep, throw.edge)))
    if die.explodes and (die.successes is not None or die.faces[0] < 0):
        # Here a mix of runs can do better or worse than any one run, so allow for the best face on every die.
        most = len(kept_places((count + abs(throw.edge)) * (MAX_EXPLOSIONS + 1), throw.keep, throw.edge))
        ends += [most * die.score(face) for face in faces]
    return ends


def check_limits(tree: Node, repeats: int) -> None:
    """Refuses what is sure to pass a limit. Whatever depends on a name is left until the name is looked up."""
    if sum(max(0, math.floor(span(each.count)[0])) for each in throws(tree)) * repeats > MAX_DICE:
        raise too_many_dice()
    for node in walk(tree):
        if isinstance(node, Throw) and node.sides and span(node.sides)[0] >= MAX_SIDES + 1:
            raise too_many_sides()
        if (
            isinstance(node, Product)
            and node.sign != "*"
            and not names_in(node.right)
            and may_be_zero(node.right)
        ):
            raise BadDice(f'"{str(node)[:40]}" could divide by zero.')
    low, high = span(tree)
    if not names_in(tree) and max(-low, high) > MAX_TOTAL:
        raise BadDice(f"That roll could come to too much. The most is {MAX_TOTAL:,}.")


def check_faces(throw: Throw) -> None:
    """Refuses comparisons that cannot be what was meant. The sides and the targets must be known."""
    sides = sides_span(throw)[1]
    if not sides:
        return
    die, name = Die.of(throw, sides, fixed), f"d{sides if throw.sides else 'F'}"
    if throw.reroll and not die.rerolls:
        raise BadDice(f"No face of a {name} would be rerolled by ro{throw.reroll.short}.")
    if throw.explode and not die.explodes:
        raise BadDice(f"No face of a {name} would explode on {throw.explode}.")
    if die.explodes == die.faces:
        raise BadDice(f"Every face of that {name} would explode, so the roll would never end.")
    if throw.failure and not die.failures:
        raise BadDice(f"No face of a {name} would count as a failure by f{throw.failure.short}.")
    if throw.success:
        summed = Throw(throw.count, throw.sides, throw.reroll, throw.explode, throw.keep)
        hint = f"To compare the total, write ({summed}){throw.success}."
        if not die.successes:
            raise BadDice(f"No single {name} can be {throw.success}. {hint}")
        if fixed(throw.success.target) > die.faces[-1] and span(throw.count)[1] > 1:
            raise BadDice(f"Every single {name} is {throw.success}. {hint}")
