"""Dice as people write them, such as 2d10+5 or 4d6kh3, and the record of rolling them."""

import math
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from hudserver.dice import bounds, limits, lookalikes
from hudserver.dice.arithmetic import FUNCTIONS, Exact
from hudserver.dice.counting import Counting, rounded_down
from hudserver.dice.limits import MAX_CONSTANT as MAX_CONSTANT
from hudserver.dice.limits import MAX_DICE as MAX_DICE
from hudserver.dice.limits import MAX_OUTCOMES as MAX_OUTCOMES
from hudserver.dice.limits import MAX_SIDES as MAX_SIDES
from hudserver.dice.limits import MAX_TERMS as MAX_TERMS
from hudserver.dice.limits import MAX_TEXT_CHARACTERS as MAX_TEXT_CHARACTERS
from hudserver.dice.limits import MAX_WORKING_BYTES as MAX_WORKING_BYTES
from hudserver.dice.limits import BadDice as BadDice
from hudserver.dice.memory import recall, remembered
from hudserver.dice.parser import FUDGE, Known, Parsed, Parser
from hudserver.dice.rolling import Roller, Working
from hudserver.dice.source import Dice
from hudserver.dice.tree import (
    COMPARISONS,
    Brackets,
    Call,
    Comparison,
    Labelled,
    Name,
    Node,
    Number,
    Product,
    Sum,
    Throw,
    ends_in_dice,
    names_in,
    throws,
    walk,
    with_children,
    with_edge,
)

Lookup = Callable[[str], "int | Notation"]

_MOST_NAMES_DEEP = 4
_FUNCTION = "|".join(FUNCTIONS)
_LIKE_DICE = re.compile(
    r"/{0,2}roll-dice|[0-9]++\s*+(?:#|x(?![a-ce-z]))\s*+[(0-9d]"
    # Dice, after any numbers and signs.
    rf"|(?:[\s(+*/-]|(?:{_FUNCTION})\(|[0-9.]++\s*+[-+*/,])*+"
    rf"(?:[0-9][0-9.,]*+(?:d|\s++d(?![^\W\d])|\s++d{FUDGE})|d\s*+[0-9%]|d\(|d{FUDGE})"
    # Dice anywhere after an opening bracket.
    rf"|(?:[0-9]++\s*+[x#])?[\s0-9+*-]*+(?:{_FUNCTION})?\(.*?(?:\)\s*+d|\b[0-9]*+d)(?:[0-9%(]|{FUDGE})"
)
_BARE_NUMBER = re.compile(r"[(\[]?(\d++)%?[)\]]?")
_LONE_DIE = re.compile(r"\[([0-9]+)✓?\]")
_COMMENT_MARK = re.compile(r"\A\s*+(?:[-–—]++(?=\s|\Z)|[,;#]|:(?=\s))")
# A sign before one last word, as in "1d20 * agilty", is a misspelt value sooner than a comment.
_LOOSE_SIGN = re.compile(r"\s*+(?:-|[*/]\s*+)([^\W\d]\w*+)\s*+\Z")


class Term(NamedTuple):
    """`number` dice of one kind, added (`sign` 1) or taken away (-1)."""

    sign: int
    number: int
    sides: int


@dataclass(frozen=True, slots=True)
class Notation:
    """Plain dice are `terms` and `constant`. Anything more is in `tree`, to which `constant` is added.

    `goal` is what the total is compared with, and `edge` is 1 for advantage or -1 for disadvantage.
    One that is `capped` is never refused: it rolls what the limits allow, and dividing by zero gives 0.
    """

    terms: tuple[Term, ...]
    constant: int = 0
    tree: Node | None = None
    repeats: int = 1
    goal: Comparison | None = None
    edge: int = 0
    capped: bool = field(default=False, compare=False)
    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def parse(cls, text: str | int, *, spelling: Callable[[str], str] | None = None) -> "Notation":
        """`spelling` turns each name as written into the name that is looked up."""
        if isinstance(text, int):
            return cls((), limits.checked_constant(text))
        if len(text) > MAX_TEXT_CHARACTERS:
            raise limits.too_long()
        parser = Parser(text, known=spelling and (lambda name: None if " " in name else spelling(name)))
        parsed = parser.read()
        if text[parser.at :].strip():
            raise parser.unreadable()
        return _checked(parsed)

    def __str__(self) -> str:
        whole = self._whole()
        # Without brackets, the comparison would be read as counting the last dice.
        if self.goal and ends_in_dice(whole):
            whole = Brackets(whole)
        repeats = f"{self.repeats}x " if self.repeats > 1 else ""
        return f"{repeats}{whole}{self.goal or ''}{('', ' adv', ' dis')[self.edge]}"

    @property
    @remembered
    def names(self) -> frozenset[str]:
        return names_in(self._whole()) | (names_in(self.goal.target) if self.goal else frozenset())

    @property
    @remembered
    def has_dice(self) -> bool:
        return bool(throws(self._whole()))

    @property
    @remembered
    def counts_successes(self) -> bool:
        """Whether the total is a count of successes, and not a sum."""
        found = throws(self._whole())
        return bool(found) and found[0].success is not None

    @property
    @remembered
    def minimum(self) -> int:
        return self.bounds()[0]

    @property
    @remembered
    def maximum(self) -> int:
        return self.bounds()[1]

    def with_advantage(self, edge: int) -> "Notation":
        """The first dice get one more die, and lose the worst (1) or the best (-1). The two cancel out."""
        return replace(self, edge=max(-1, min(1, self.edge + edge)))

    def filled(self, lookup: Lookup) -> "Notation":
        """With numbers in place of its names, and capped, so that it can be rolled after other dice."""
        if not self.names:
            return self
        found = tuple(map(lookup, sorted(self.names)))
        if any(isinstance(each, Notation) and each.names for each in found):
            return self._filled(lookup)
        return recall(self, found, lambda: self._filled(lookup))

    def _filled(self, lookup: Lookup) -> "Notation":
        goal = self.goal and Comparison(self.goal.sign, bounds.folded(_resolved(self.goal.target, lookup)))
        tree = bounds.folded(_resolved(self._whole(), lookup))
        return Notation((), 0, tree, self.repeats, goal, self.edge, capped=True)

    def check(self, lookup: Lookup | None = None) -> None:
        """Refuses what `roll` would, and also comparisons that make no sense with these values."""
        for throw in throws(self._ready(lookup)):
            bounds.check_faces(throw)

    def unsafe_divisor(self) -> str | None:
        """Something that it divides by, and that would be 0 for some values of its names."""
        products = (each for each in walk(self._whole()) if isinstance(each, Product) and each.sign != "*")
        return next((str(each.right)[:40] for each in products if bounds.may_be_zero(each.right)), None)

    def most_dice(self, lookup: Lookup | None = None) -> int:
        """Before rerolls, explosions and advantage."""
        tree = _resolved(self._whole(), lookup)
        return self.repeats * sum(bounds.whole_span(each.count, MAX_DICE)[1] for each in throws(tree))

    def bounds(self, lookup: Lookup | None = None) -> tuple[int, int]:
        """The least and the most that the total can be."""
        low, high = bounds.span(with_edge(_resolved(self._whole(), lookup), self.edge))
        return _within_limit(low) * self.repeats, _within_limit(high) * self.repeats

    def outcomes(self, lookup: Lookup | None = None) -> dict[int, int]:
        """The number of equally likely ways to reach each total, lowest total first."""
        tree, counting = self._ready(lookup), Counting(str(self))
        if self.most_dice(lookup) > MAX_DICE and len(throws(tree)) * self.repeats > 1:
            raise BadDice(f"That could be too many dice for exact odds. The most is {MAX_DICE}.")
        ways = counting.repeated(rounded_down(counting.ways(tree)), self.repeats)
        return {int(total): ways[total] for total in sorted(ways)}

    def meets_goal(self, total: int, lookup: Lookup | None = None) -> bool | None:
        """Whether that total is a success. None unless the total is compared, or a single die is."""
        if self.goal:
            target = math.floor(bounds.fixed(_resolved(self.goal.target, lookup)))
            return COMPARISONS[self.goal.sign](total, target)
        throw = self.tree
        while isinstance(throw, Labelled | Brackets):
            throw = throw.inner
        if isinstance(throw, Throw) and throw.success and not (throw.explode or self.constant):
            is_single = (
                throw.keep.number == 1 and throw.keep.mode[0] == "k"
                if throw.keep
                else throw.count == Number(1)
            )
            return total > 0 if is_single else None
        return None

    def roll(self, dice: Dice, lookup: Lookup | None = None) -> "Roll":
        tree, roller = self._ready(lookup), Roller(dice)
        self.meets_goal(0, lookup)  # Any name that is missing is refused now, before the dice.
        rolls = []
        for _ in range(self.repeats):
            start = len(roller.faces)
            value, working = roller.roll(tree)
            total, faces = _within_limit(value), tuple(roller.faces[start:])
            rolls.append(
                Roll(self, faces, total, roller.first_kept, self.meets_goal(total, lookup), (), working)
            )
        if self.repeats == 1:
            return rolls[0]
        return Roll(
            self, tuple(roller.faces), sum(r.total for r in rolls), roller.first_kept, None, tuple(rolls)
        )

    @remembered
    def _whole(self) -> Node:
        parts: list[tuple[int, Node]] = [
            (sign, Throw(Number(n), Number(sides))) for sign, n, sides in self.terms
        ]
        if self.tree:
            parts += self.tree.parts if isinstance(self.tree, Sum) else [(1, self.tree)]
        if self.constant or not parts:
            parts.append((-1 if self.constant < 0 else 1, Number(abs(self.constant))))
        return parts[0][1] if len(parts) == 1 and parts[0][0] > 0 else Sum(tuple(parts))

    def _ready(self, lookup: Lookup | None) -> Node:
        return self._readied(lookup) if self.names else recall(self, "ready", lambda: self._readied(None))

    def _readied(self, lookup: Lookup | None) -> Node:
        if self.tree is None:
            return with_edge(self._whole(), self.edge)
        tree = with_edge(_resolved(self._whole(), lookup), self.edge)
        if not self.capped:
            bounds.check_limits(tree, self.repeats)
        return tree


@dataclass(frozen=True, slots=True)
class Roll:
    """`faces` has every die, dropped ones too, and `kept` the faces of the first dice that count.

    `success` is None where nothing was compared. A repeated roll has each of its `repeats`, and their sum as `total`.
    """

    notation: Notation
    faces: tuple[int, ...]
    total: int
    kept: tuple[int, ...] | None = field(default=None, compare=False)
    success: bool | None = field(default=None, compare=False)
    repeats: tuple["Roll", ...] = field(default=(), compare=False)
    _working: Working | None = field(default=None, compare=False, repr=False)

    @property
    def natural(self) -> int | None:
        """What the first dice show, before any modifier."""
        return None if self.kept is None else sum(self.kept)

    @property
    def working(self) -> str:
        """How the total came about, such as "[3, 7] + 5". Long runs of dice are summed up to fit in chat."""
        return self._fitted(self._shown)

    @property
    def result(self) -> str:
        """The working and what it comes to, such as "[9✓, 3, 8✓] = 2 successes"."""
        return self._fitted(self._told)

    def _fitted(self, write: Callable[[int], str]) -> str:
        for most in (MAX_DICE, 10, 3, 0):
            if len((text := write(most)).encode()) <= MAX_WORKING_BYTES:
                return text
        return write(-1)

    def _shown(self, most: int) -> str:
        if self.repeats:
            return " | ".join(each._told(most) for each in self.repeats)
        if most < 0:
            return str(self.total)
        if self._working:
            return self._working(most)
        # One that was built by hand has only its faces to go by.
        return self.notation.roll(_Replay(self.faces))._shown(most)

    def _told(self, most: int) -> str:
        working, total = self._shown(most), str(self.total)
        if self.repeats:
            return working
        verdict = "success" if self.success else "failure"
        if self.success is not None and not self.notation.goal:
            lone = _LONE_DIE.fullmatch(working)
            return verdict if most < 0 else f"{lone[1] if lone else working}, {verdict}"
        if self.notation.counts_successes and most >= 0:
            total += " success" if self.total == 1 else " successes"
        text = total if working in (str(self.total), f"[{total}]") else f"{working} = {total}"
        return text if self.success is None else f"{text}, {verdict}"


class _Replay:
    def __init__(self, faces: tuple[int, ...]) -> None:
        self._faces = iter(faces)

    def roll(self, sides: int) -> int:
        return next(self._faces)


def is_like_dice(text: str) -> bool:
    """Whether a typed line starts with dice, well written or not."""
    return bool(_LIKE_DICE.match(lookalikes.plain(text[: 2 * MAX_TEXT_CHARACTERS])))


def leading_dice(text: str, known: Known | None = None) -> tuple[Notation, str] | None:
    """The dice that a typed line starts with and the comment after them, or None if it starts otherwise.

    `known` gives the key of the value that some words name, so that "1d20 - agility" is not taken for a comment.
    """
    found = split_dice(text, known)
    if found:
        if loose := _LOOSE_SIGN.match(lookalikes.plain(found[1])):
            raise BadDice(
                f"There is no value called “{loose[1][:40]}”. If it is a comment, put it in quotes."
            )
        if bare := _BARE_NUMBER.fullmatch(lookalikes.plain(found[1])):
            raise BadDice(f"Give {bare[1][:12]} a sign, as in 1d20+5. If it is a comment, put it in quotes.")
        lookalikes.refuse_in_comment(found[1])
    return found


def split_dice(text: str, known: Known | None = None) -> tuple[Notation, str] | None:
    """As `leading_dice`, for a caller that reads the rest of the line itself."""
    text = text.strip()
    # Reading past the limit shows whether the dice themselves run over it.
    opening = text[: 2 * MAX_TEXT_CHARACTERS]
    if not is_like_dice(opening):
        return None
    if known and opening[:2].lower() == "df" and known(re.split(r"\W", opening)[0]):
        return None  # The game has a value of that name.
    parser = Parser(opening, typed=True, known=known)
    parsed = parser.read()
    if parser.at > MAX_TEXT_CHARACTERS:
        raise limits.too_long()
    notation = _checked(parsed)
    # A called roll or a button is stored as this text, and read again later.
    if len(str(notation)) > MAX_TEXT_CHARACTERS:
        raise limits.too_long()
    return notation, _COMMENT_MARK.sub("", text[parser.at :]).strip()


def _checked(parsed: Parsed) -> Notation:
    tree = parsed.tree
    if len(throws(tree)) > MAX_TERMS:
        raise BadDice(f"That roll has too many parts. The most is {MAX_TERMS}.")
    bounds.check_limits(tree, parsed.repeats)
    for throw in throws(tree):
        if not names_in(replace(throw, count=Number(1))):
            bounds.check_faces(throw)
    terms, constant = [], 0
    for sign, part in tree.parts if isinstance(tree, Sum) else [(1, tree)]:
        match part:
            case Number(int(number)):
                constant += sign * number
            case Throw(Number(int(count)), Number(int(sides))) if part == Throw(part.count, part.sides):
                terms.append(Term(sign, count, sides))
            case _:
                return Notation((), 0, *parsed)
    return Notation(tuple(terms), limits.checked_constant(constant), None, *parsed[1:])


def _resolved(node: Node, lookup: Lookup | None, depth: int = 0) -> Node:
    """Without names. A number keeps its name as a label, for the working."""
    if not isinstance(node, Name):
        return with_children(node, lambda child: _resolved(child, lookup, depth))
    if lookup is None:
        raise BadDice(f"“{node.key[:40]}” cannot be used here: these dice take only numbers.")
    found = lookup(node.key)
    if isinstance(found, int):
        return Labelled(Number(found), node.key.replace("_", " ").replace(".", " "))
    if depth == _MOST_NAMES_DEEP:
        raise BadDice(f"“{node.key}” stands for dice that go on naming other dice. Write one of them out.")
    inner = with_edge(_resolved(found._whole(), lookup, depth + 1), found.edge)
    if set("/.") & set(str(inner)):
        inner = Call("floor", (inner,))
    return Brackets(Sum(((1, inner),) * found.repeats) if found.repeats > 1 else inner)


def _within_limit(total: Exact) -> int:
    return max(-limits.MAX_TOTAL, min(math.floor(total), limits.MAX_TOTAL))
