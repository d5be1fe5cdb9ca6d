"""Dice as people write them, such as 2d10+5, and the record of rolling them."""

import re
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import NamedTuple

from hudserver.dice.source import Dice
from hudserver.errors import Refusal

MAX_DICE = 100
MAX_SIDES = 1_000_000
MAX_TERMS = 10
MAX_CONSTANT = 1_000_000
MAX_TEXT_CHARACTERS = 200
MAX_OUTCOMES = 10_000
MAX_WORKING_BYTES = 300

# One character for one, so that a position in the plain text is the same position in the typed line.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(map(ord, "−‐‑–—"), ord("-"))
_PLAIN |= dict.fromkeys(map(ord, "DＤ"), ord("d"))

_TERM = re.compile(r"(?P<count>[0-9]*+)\s*+d\s*+(?P<sides>[0-9]++|%)|(?P<constant>[0-9]++)")
_SIGNS = re.compile(r"\s*+([+-]?)\s*+(-?)\s*+")
_CHAT_FORM = re.compile(r"\s*+/{0,2}roll-dice([0-9]++)-sides([0-9]++)", re.IGNORECASE)
_LIKE_DICE = re.compile(
    r"\s*+/{0,2}(?i:roll-dice)|[\s+-]*+(?:[0-9]++\s*+[+-]\s*+)*+"
    r"(?:[0-9][0-9.,]*+(?:d|\s++d(?![^\W\d]))|d\s*+[0-9%])"
)
_RUNS_ON = re.compile(r"[A-Za-z0-9_%]|[.,][0-9]")
_ORDINAL = re.compile(r"[0-9]++(?:st|nd|rd|th)\b", re.IGNORECASE)
_OTHER_ARITHMETIC = re.compile(r"\s*+[*/×÷^xX]\s*+[0-9]")
_COMMENT_MARK = re.compile(r"\A\s*+(?:[-–—]++(?=\s|\Z)|[,;#]|:(?=\s))")
_EXAMPLE = "Write dice like 1d20 or 2d10+5."


class BadDice(Refusal):
    """The text is not dice, or asks for more than the limits allow."""


class Term(NamedTuple):
    """`number` dice of one kind, added (`sign` 1) or taken away (-1)."""

    sign: int
    number: int
    sides: int


@dataclass(frozen=True, slots=True)
class Notation:
    terms: tuple[Term, ...]
    constant: int = 0

    @classmethod
    def parse(cls, text: str | int) -> "Notation":
        if isinstance(text, int):
            return cls((), _checked_constant(text))
        if len(text) > MAX_TEXT_CHARACTERS:
            raise _too_long()
        plain = text.translate(_PLAIN)
        notation, end = _scan(plain)
        if plain[end:].strip():
            raise _unreadable(plain)
        return notation

    def __str__(self) -> str:
        text = "".join(f"{'+' if sign > 0 else '-'}{number}d{sides}" for sign, number, sides in self.terms)
        if self.constant or not text:
            text += f"{self.constant:+}"
        return text.removeprefix("+")

    @property
    def minimum(self) -> int:
        return self.constant + sum(n if sign > 0 else -n * sides for sign, n, sides in self.terms)

    @property
    def maximum(self) -> int:
        return self.constant + sum(n * sides if sign > 0 else -n for sign, n, sides in self.terms)

    def roll(self, dice: Dice) -> "Roll":
        faces: list[int] = []
        total = self.constant
        for sign, number, sides in self.terms:
            rolled = [dice.roll(sides) for _ in range(number)]
            faces += rolled
            total += sign * sum(rolled)
        return Roll(self, tuple(faces), total)

    def outcomes(self) -> dict[int, int]:
        """The number of equally likely ways to reach each total, lowest total first."""
        if self.maximum - self.minimum >= MAX_OUTCOMES:
            raise BadDice(
                f"{self} has too many possible totals for exact odds. The most is {MAX_OUTCOMES:,}."
            )
        ways = [1]
        # A die spreads the totals alike whether added or taken away; its sign only moves the minimum.
        for _, number, sides in self.terms:
            for _ in range(number):
                running = list(accumulate(ways + [0] * (sides - 1)))
                ways = [upto - before for upto, before in zip(running, [0] * sides + running, strict=False)]
        return dict(enumerate(ways, self.minimum))


@dataclass(frozen=True, slots=True)
class Roll:
    notation: Notation
    faces: tuple[int, ...]
    total: int

    @property
    def working(self) -> str:
        """How the total came about, such as "[3, 7] + 5". Long runs of dice are summed up to fit in chat."""
        for faces_shown in (MAX_DICE, 10, 3):
            text = self._working(faces_shown)
            if len(text) <= MAX_WORKING_BYTES:
                return text
        return self._working(0)

    def _working(self, faces_shown: int) -> str:
        remaining = iter(self.faces)
        parts = []
        for sign, number, _ in self.notation.terms:
            faces = list(islice(remaining, number))
            shown = ", ".join(map(str, faces[: faces_shown or 1]))
            if number > max(faces_shown, 1):
                shown = (f"{shown} ... " if faces_shown else "") + f"{number} dice = {sum(faces)}"
            parts.append((sign, f"[{shown}]"))
        if self.notation.constant or not parts:
            parts.append((self.notation.constant, str(abs(self.notation.constant))))
        text = "".join(f" {'-' if sign < 0 else '+'} {part}" for sign, part in parts)
        return ("-" if parts[0][0] < 0 else "") + text[3:]


def leading_dice(text: str) -> tuple[Notation, str] | None:
    """The dice that a typed line starts with and the comment after them, or None if it starts otherwise."""
    text = text.strip()
    # Reading past the limit shows whether the dice themselves run over it.
    plain = text[: 2 * MAX_TEXT_CHARACTERS].translate(_PLAIN)
    if not _LIKE_DICE.match(plain):
        return None
    notation, end = _scan(plain)
    if end > MAX_TEXT_CHARACTERS:
        raise _too_long()
    return notation, _COMMENT_MARK.sub("", text[end:]).strip()


def _scan(plain: str) -> tuple[Notation, int]:
    """The dice at the start of `plain`, and where they end."""
    terms: list[Term] = []
    constants: list[int] = []
    end = 0
    if chat := _CHAT_FORM.match(plain):
        terms.append(_term(1, chat[1], chat[2]))
        end = chat.end()
    while (signs := _SIGNS.match(plain, end)) and (signs[1] or not end):
        found = _TERM.match(plain, signs.end())
        is_dash = end > 0 and signs[1] == "-" and plain[end].isspace()
        if is_dash and ("--" in signs[0] or not found or _ORDINAL.match(plain, signs.end())):
            break  # A dash before a comment, as in "1d20 - 2nd try".
        if found is None:
            raise _unreadable(plain)
        if len(terms) + len(constants) == MAX_TERMS:
            raise BadDice(f"That roll has too many parts. The most is {MAX_TERMS}.")
        sign = -1 if (signs[1] + signs[2]).count("-") == 1 else 1
        if found["constant"]:
            constants.append(_checked_constant(sign * int(found["constant"])))
        else:
            terms.append(_term(sign, found["count"], found["sides"]))
        end = found.end()
    if _RUNS_ON.match(plain, end) or _OTHER_ARITHMETIC.match(plain, end):
        raise _unreadable(plain)
    if sum(term.number for term in terms) > MAX_DICE:
        raise _too_many_dice()
    return Notation(tuple(terms), _checked_constant(sum(constants))), end


def _term(sign: int, count_text: str, sides_text: str) -> Term:
    number = int(count_text or 1)
    sides = 100 if sides_text == "%" else int(sides_text)
    if number > MAX_DICE:
        raise _too_many_dice()
    if number < 1:
        raise BadDice("Roll at least 1 die.")
    if sides > MAX_SIDES:
        raise BadDice(f"A die can have at most {MAX_SIDES:,} sides.")
    if sides < 1:
        raise BadDice("A die needs at least 1 side.")
    return Term(sign, number, sides)


def _checked_constant(constant: int) -> int:
    if abs(constant) > MAX_CONSTANT:
        raise BadDice(f"A roll can add or take away at most {MAX_CONSTANT:,}.")
    return constant


def _too_many_dice() -> BadDice:
    return BadDice(f"That is too many dice. The most is {MAX_DICE}.")


def _too_long() -> BadDice:
    return BadDice(f"That roll is too long. The most is {MAX_TEXT_CHARACTERS} characters.")


def _unreadable(plain: str) -> BadDice:
    shown = " ".join(plain.split())
    if not shown:
        return BadDice(f"No dice were given. {_EXAMPLE}")
    if re.search(r"[0-9] ?d(?! ?[0-9%])\b", shown):
        cause = "does not say how many sides the dice have"
    elif re.search(r"[0-9][.,][0-9]", shown):
        cause = "needs whole numbers, without dots or commas"
    elif _OTHER_ARITHMETIC.search(shown):
        cause = "can only use + and -"
    elif re.search(r"\+(?! ?-? ?(?:[0-9]|d ?[0-9%]))|-$", shown):
        cause = "needs a number or dice after each + and -"
    else:
        cause = "cannot be read as dice"
    return BadDice(f'"{shown[:40]}" {cause}. {_EXAMPLE}')
