"""Rolls the dice, and writes down how the total came about. Nothing here refuses: limits are applied as caps."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from hudserver.dice.arithmetic import FUNCTIONS, Exact
from hudserver.dice.bounds import fixed
from hudserver.dice.die import Die, kept_places
from hudserver.dice.limits import MAX_DICE, MAX_EXPLOSIONS, MAX_SIDES
from hudserver.dice.source import Dice
from hudserver.dice.tree import Brackets, Call, Labelled, Node, Number, Product, Sum, Throw

# Gives the working, with at most that many faces of each throw.
Working = Callable[[int], str]


@dataclass(slots=True)
class Face:
    """One die as it lies. `replaced` is what it showed before a reroll."""

    shown: int
    replaced: int | None = None
    exploded: bool = False
    kept: bool = True


class Roller:
    def __init__(self, dice: Dice) -> None:
        self.faces: list[int] = []
        self.first_kept: tuple[int, ...] | None = None
        self._dice = dice
        self._dice_left = MAX_DICE
        self._throws = 0

    def roll(self, node: Node) -> tuple[Exact, Working]:
        match node:
            case Throw():
                return self._plain_throw(node) or self._throw(node)
            case Sum():
                parts = [(sign, *self.roll(part)) for sign, part in node.parts]
                total = sum(sign * value for sign, value, _ in parts)
                return total, lambda most: _added([(sign, show(most)) for sign, _, show in parts])
            case Product():
                (left, first), (right, second) = self.roll(node.left), self.roll(node.right)
                return node.of(left, right), lambda most: f"{first(most)} {node.sign} {second(most)}"
            case Call():
                values, shows = zip(*map(self.roll, node.arguments), strict=True)
                result = FUNCTIONS[node.function][0](*values)
                return result, lambda most: f"{node.function}({', '.join(show(most) for show in shows)})"
            case Brackets():
                value, show = self.roll(node.inner)
                return value, (lambda most: f"({show(most)})") if _needs_brackets(node.inner) else show
            case Labelled():
                value, show = self.roll(node.inner)
                return value, lambda most: f"{show(most)} {node.label}" if most else show(most)
        return fixed(node), lambda _: str(node)

    def _plain_throw(self, throw: Throw) -> tuple[int, Working] | None:
        """What `_throw` does for dice such as 2d6, which are nearly all that are rolled, with far less work."""
        if throw.reroll or throw.explode or throw.keep or throw.success or throw.edge:
            return None
        if not (isinstance(throw.count, Number) and isinstance(throw.sides, Number)):
            return None
        count, sides = math.floor(throw.count.value), math.floor(throw.sides.value)
        if not (0 < count <= self._dice_left and 0 < sides <= MAX_SIDES):
            return None
        self._throws += 1
        self._dice_left -= count
        faces = [self._dice.roll(sides) for _ in range(count)]
        self.faces += faces
        if self._throws == 1:
            self.first_kept = tuple(faces)
        total = sum(faces)
        return (
            total,
            lambda most: f"[{_listed([*map(Face, faces)], Die.of(throw, sides, fixed), total, most)}]",
        )

    def _throw(self, throw: Throw) -> tuple[int, Working]:
        self._throws += 1
        is_first, before = self._throws == 1, len(self.faces)
        wanted, show_count = self.roll(throw.count)
        size, show_sides = self.roll(throw.sides) if throw.sides else (3, lambda _: "F")
        is_rolled_size = len(self.faces) > before
        sides = min(math.floor(size), MAX_SIDES)
        count = max(0, min(math.floor(wanted), self._dice_left)) if sides > 0 else 0
        self._dice_left -= count
        die = Die.of(throw, sides, fixed)
        runs = [self._run(die) for _ in range(count + abs(throw.edge) if count else 0)]
        _drop(runs, throw, die)
        pool = [face for run in runs for face in run]
        kept = tuple(face.shown for face in pool if face.kept)
        if is_first and pool:
            self.first_kept = kept
        total = sum(map(die.score, kept))

        def show(most: int) -> str:
            size = f"({show_count(most)})d({show_sides(most)}) " if is_rolled_size else ""
            return f"{size}[{_listed(pool, die, total, most)}]"

        return total, show

    def _run(self, die: Die) -> list[Face]:
        """One die, and those that it adds by exploding."""
        run = [self._face(die)]
        while run[-1].shown in die.explodes and len(run) <= MAX_EXPLOSIONS:
            run[-1].exploded = True
            run.append(self._face(die))
        return run

    def _face(self, die: Die) -> Face:
        shown = self._next(die)
        return Face(self._next(die), replaced=shown) if shown in die.rerolls else Face(shown)

    def _next(self, die: Die) -> int:
        self.faces.append(die.faces[self._dice.roll(len(die.faces)) - 1])
        return self.faces[-1]


def _drop(runs: list[list[Face]], throw: Throw, die: Die) -> None:
    """Keeping and dropping judge each die by its face. Advantage alone judges it by all that it adds."""
    if throw.keep:
        ranked = sorted(([face] for run in runs for face in run), key=lambda run: run[0].shown)
    else:
        ranked = sorted(runs, key=lambda run: (sum(die.score(face.shown) for face in run), run[0].shown))
    places = kept_places(len(ranked), throw.keep, throw.edge)
    for place, run in enumerate(ranked):
        for face in run:
            face.kept = place in places


def _needs_brackets(node: Node) -> bool:
    return isinstance(node, Sum | Product)


def _added(parts: list[tuple[int, str]]) -> str:
    text = "".join(f" {'-' if sign < 0 else '+'} {part}" for sign, part in parts)
    return ("-" if parts[0][0] < 0 else "") + text[3:]


def _listed(pool: list[Face], die: Die, total: int, most: int) -> str:
    if len(pool) > max(most, 1):
        opening = [_marked(face, die) for face in pool if face.kept][:most]
        dropped = sum(not face.kept for face in pool)
        summary = f"{len(pool)} dice{f', {dropped} dropped' if dropped else ''} = {total}"
        return f"{', '.join(opening)} ... {summary}" if opening else summary
    kept = ", ".join(_marked(face, die) for face in pool if face.kept)
    others = ", ".join(_marked(face, die) for face in pool if not face.kept)
    return "; ".join(filter(None, [kept, others and f"dropped {others}"])) or "no dice"


def _marked(face: Face, die: Die) -> str:
    def text(shown: int) -> str:
        return f"{shown:+}" if shown and die.faces[0] < 0 else str(shown)

    mark = {1: "✓", -1: "✗"}.get(die.score(face.shown), "") if die.successes is not None and face.kept else ""
    before = "" if face.replaced is None else f"{text(face.replaced)}→"
    return f"{before}{text(face.shown)}{'!' if face.exploded else ''}{mark}"
