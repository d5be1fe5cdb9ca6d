"""The parts that a roll is written with. Each prints as text that reads back as itself."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from hudserver.dice.arithmetic import OPERATORS, Exact

COMPARISONS: dict[str, Callable[[Exact, Exact], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}


@dataclass(frozen=True, slots=True)
class Number:
    value: Exact

    def __str__(self) -> str:
        return f"{Decimal(self.value.numerator) / self.value.denominator:f}"


@dataclass(frozen=True, slots=True)
class Name:
    key: str

    def __str__(self) -> str:
        return self.key


@dataclass(frozen=True, slots=True)
class Comparison:
    sign: str
    target: Node

    def __str__(self) -> str:
        return f"{self.sign}{self.target}"

    @property
    def short(self) -> str:
        """Without the "=" that "ro1" and "f1" leave out."""
        return str(self).removeprefix("=") if isinstance(self.target, Number) else str(self)


class Keep(NamedTuple):
    """`mode` is kh, kl, dh or dl: keep or drop, the highest or the lowest."""

    mode: str
    number: int


@dataclass(frozen=True, slots=True)
class Throw:
    """Dice of one kind. They are rerolled, explode, are kept and are counted, in that order.

    Fudge dice have no `sides`. `explode` is True for the top face. `edge` is 1 for advantage, -1 for disadvantage.
    """

    count: Node
    sides: Node | None
    reroll: Comparison | None = None
    explode: Comparison | bool = False
    keep: Keep | None = None
    success: Comparison | None = None
    failure: Comparison | None = None
    edge: int = 0

    def __str__(self) -> str:
        text = f"{self.count}d{self.sides or 'F'}"
        if self.reroll:
            text += f"ro{self.reroll.short}"
        # A comparison straight after a bare "!" would say which faces explode, so that "!" goes last.
        late = self.explode is True and self.success and not self.keep
        if self.explode and not late:
            text += "!" if self.explode is True else f"!{self.explode}"
        if self.keep:
            text += f"{self.keep.mode}{self.keep.number}"
        text += str(self.success or "")
        if self.failure:
            text += f"f{self.failure.short}"
        return text + ("!" if late else "")


@dataclass(frozen=True, slots=True)
class Sum:
    """Each part comes with its sign, 1 or -1."""

    parts: tuple[tuple[int, Node], ...]

    def __str__(self) -> str:
        return "".join(f"{'+' if sign > 0 else '-'}{part}" for sign, part in self.parts).removeprefix("+")


@dataclass(frozen=True, slots=True)
class Product:
    sign: str
    left: Node
    right: Node

    def __str__(self) -> str:
        return f"{self.left}{self.sign}{self.right}"

    def of(self, left: Exact, right: Exact) -> Exact:
        """Dividing by zero gives 0, since a roll that has begun is never refused."""
        return OPERATORS[self.sign](left, right) if right else 0


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    arguments: tuple[Node, ...]

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(str, self.arguments))})"


@dataclass(frozen=True, slots=True)
class Brackets:
    inner: Node

    def __str__(self) -> str:
        return f"({self.inner})"


@dataclass(frozen=True, slots=True)
class Labelled:
    inner: Node
    label: str

    def __str__(self) -> str:
        return f"{self.inner}[{self.label}]"


Node = Number | Name | Throw | Sum | Product | Call | Brackets | Labelled


def _comparisons(throw: Throw) -> dict[str, Comparison]:
    found = {field: getattr(throw, field) for field in ("reroll", "explode", "success", "failure")}
    return {field: each for field, each in found.items() if isinstance(each, Comparison)}


def children(node: Node) -> list[Node]:
    match node:
        case Throw():
            targets = [each.target for each in _comparisons(node).values()]
            return [node.count, *([node.sides] if node.sides else []), *targets]
        case Sum():
            return [part for _, part in node.parts]
        case Product():
            return [node.left, node.right]
        case Call():
            return list(node.arguments)
        case Brackets() | Labelled():
            return [node.inner]
    return []


def with_children(node: Node, change: Callable[[Node], Node]) -> Node:
    """A copy in which `change` has been applied to each child, from left to right."""
    match node:
        case Throw():
            count, sides = change(node.count), node.sides and change(node.sides)
            changed = {
                f: Comparison(each.sign, change(each.target)) for f, each in _comparisons(node).items()
            }
            return replace(node, count=count, sides=sides, **changed)  # type: ignore[arg-type]
        case Sum():
            return Sum(tuple((sign, change(part)) for sign, part in node.parts))
        case Product():
            return Product(node.sign, change(node.left), change(node.right))
        case Call():
            return Call(node.function, tuple(map(change, node.arguments)))
        case Brackets() | Labelled():
            return replace(node, inner=change(node.inner))
    return node


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def throws(node: Node) -> list[Throw]:
    return [each for each in walk(node) if isinstance(each, Throw)]


def names_in(node: Node) -> frozenset[str]:
    return frozenset(each.key for each in walk(node) if isinstance(each, Name))


def ends_in_dice(node: Node) -> bool:
    if isinstance(node, Sum | Product | Labelled):
        return ends_in_dice(children(node)[-1])
    return isinstance(node, Throw)


def with_edge(node: Node, edge: int) -> Node:
    """Gives the first dice advantage or disadvantage. One cancels the other."""
    waiting = bool(edge)

    def change(part: Node) -> Node:
        nonlocal waiting
        if waiting and isinstance(part, Throw):
            waiting = False
            return replace(part, edge=max(-1, min(1, part.edge + edge)))
        return with_children(part, change) if waiting else part

    return change(node)
