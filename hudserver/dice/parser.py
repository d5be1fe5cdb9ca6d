"""Reads dice from left to right.

roll    = [N ("x" | "#")] sum [comparison]
sum     = product {("+" | "-") product}
product = part {("*" | "/" | "//" | "%") part}
part    = (value | [value] "d" sides {option}) ["[" label "]"] ["adv" | "dis"]
value   = number | name | function "(" sum {"," sum} ")" | "(" sum ")"
"""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from hudserver.dice import limits, lookalikes
from hudserver.dice.arithmetic import FUNCTIONS, call_fault
from hudserver.dice.limits import BadDice
from hudserver.dice.tree import (
    Brackets,
    Call,
    Comparison,
    Keep,
    Labelled,
    Name,
    Node,
    Number,
    Product,
    Sum,
    Throw,
    throws,
)

# Gives the key of the value that a name or phrase means, or None.
Known = Callable[[str], str | None]

EXAMPLE = "Write dice like 1d20 or 2d10+5."
_MOST_NAME_WORDS = 4
_END = r"(?![^\W\d]|_)"
_EDGE_WORD = r"(?:(?:dis)?adv(?:antage)?|dis)"
# An option may run straight into the next.
_OPTION_END = rf"(?={_END}|k|d[hl0-9]|ro|f[0-9<>=]|{_EDGE_WORD})"
FUDGE = rf"f{_OPTION_END}"
_SIGN = r">=|<=|=>|=<|==|[<>=≥≤]"
_SIGNS = {"=>": ">=", "≥": ">=", "=<": "<=", "≤": "<=", "==": "=", None: "="}
_WORD = r"[^\W\d]\w*+(?:\.[^\W\d]\w*+)?"
_LABEL = rf"\[ *+(\w[\w '’-]{{0,{limits.MAX_LABEL_CHARACTERS - 1}}}?) *+\]"
_CHAT_FORM = r"/{0,2}roll-dice([0-9]++)-sides([0-9]++)"


class Parsed(NamedTuple):
    tree: Node
    repeats: int
    goal: Comparison | None
    edge: int


class Parser:
    """With `typed`, a comment may follow, and reading stops before a dash or a star that opens one."""

    def __init__(self, text: str, *, typed: bool = False, known: Known | None = None) -> None:
        self.at = 0
        self._text = text
        self._plain = lookalikes.plain(text)
        self._typed = typed
        self._known = known
        self._edge = 0
        self._depth = 0
        self._parts = 0
        self._last_throw: Throw | None = None

    def read(self) -> Parsed:
        repeats = int(found[1]) if (found := self._take(r"([0-9]++)\s*+[x#]")) else 1
        if not 1 <= repeats <= limits.MAX_REPEATS:
            raise BadDice(f"A roll can be repeated from 1 to {limits.MAX_REPEATS} times.")
        tree, goal = self._sum(), None
        if sign := self._take(rf"({_SIGN})(?=\s*+[-+(\w])"):
            goal = Comparison(_SIGNS.get(sign[1], sign[1]), self._without_dice(self._sum(is_target=True)))
            self._read_edge()
        if re.match(
            r"[a-z0-9_%!)\[\]^<>=≥≤*/]|\((?![^\W\d])|[.,][0-9]|\s*+[x^]\s*+[0-9]", self._plain[self.at :]
        ):
            raise self.unreadable()
        if self._plain.startswith("(", self.at) and self._known_name(self.at + 1):
            raise self.unreadable()
        if self._edge and throws(tree)[:1] == [Throw(Number(2), Number(20))]:
            raise BadDice("Advantage adds the second d20 itself. Write 1d20 adv, or 2d20kh1.")
        return Parsed(tree, repeats, goal, self._edge)

    def _peek(self, pattern: str) -> re.Match[str] | None:
        return re.compile(rf"\s*+(?:{pattern})").match(self._plain, self.at)

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := self._peek(pattern):
            self.at = found.end()
        return found

    def _sum(self, *, is_target: bool = False) -> Node:
        parts = [(self._signs(), self._product())]
        while self._peek("[+-]") and not self._opens_comment():
            parts.append((self._signs(), self._product()))
        if is_target:
            self._take("%")
        self._refuse_mixed_counting(parts)
        return parts[0][1] if len(parts) == 1 and parts[0][0] > 0 else Sum(tuple(parts))

    def _signs(self) -> int:
        found = self._take(r"[+-](?:\s*+-)?")
        return -1 if found and found[0].count("-") == 1 else 1

    def _product(self) -> Node:
        node = self._part()
        while (sign := self._peek(r"(//|[*/]|%(?=\s*+[\w(]))")) and not self._opens_comment():
            self.at = sign.end()
            negative = self._take("-")
            node = Product(sign[1], node, Brackets(Sum(((-1, self._part()),))) if negative else self._part())
        return node

    def _opens_comment(self) -> bool:
        """As in "1d20 - 2nd try" and "1d20 *prays*"."""
        if not self._typed or self._depth or self._peek(r"\+"):
            return False
        if not self._plain[self.at].isspace():
            return bool(self._peek(r"%\s++[^\W\d]"))
        if self._peek(r"--|//\s*+[^\s0-9]|\W++\s*+[0-9]++(?:st|nd|rd|th)\b|\*[^\W\d][^*]*+\*(?![\w(])"):
            return True
        if self._peek(
            rf"[-*/%]++\s*+-?\s*+(?:\(*+\s*+(?:\.?[0-9]|d\s*+[0-9%]|d{FUDGE})|(?:{'|'.join(FUNCTIONS)})\()"
        ):
            return False
        sign = self._peek(r"[-*/%]\s*+(\(*+)")
        name = self._known_name(sign.end()) if sign else None
        if not sign or not name:
            return True
        if not sign[1] and re.match(rf"\s++(?!{_EDGE_WORD}\b)[^\W\d]", self._plain[name[1] :]):
            use = f"{self._text[: self.at].strip()[-30:]}{sign[0].strip()}{name[0]}"
            raise BadDice(
                f"To use {name[0]}, write {use} without spaces. If it is a comment, put it in quotes."
            )
        return False

    def _part(self) -> Node:
        self._parts += 1
        if self._parts > limits.MAX_PARTS:
            raise BadDice(f"That roll has too many numbers and names. The most is {limits.MAX_PARTS}.")
        node: Node
        if chat := self._take(_CHAT_FORM):
            node = self._throw(Number(int(chat[1])), Number(int(chat[2])))
        elif self._take(rf"d(?=\s*+[0-9%](?![0-9]*+_)|\(|{FUDGE})"):
            node = self._throw(Number(1), self._sides())
        else:
            start, node = self.at, self._value()
            if not isinstance(node, Name) and self._peek(rf"d(?:{_END}|{FUDGE})"):
                self._refuse_loose_d(node, start)
                self._take("d")
                node = self._throw(node, self._sides())
        label = self._label()
        self._read_edge()
        if isinstance(node, Throw):
            # Options may also come after these, as in "6d10[fire]>=8".
            node = self._options(node)
            label = label or self._label()
            self._read_edge()
        return Labelled(node, label) if label else node

    def _label(self) -> str:
        found = self._peek(_LABEL)
        if not found or found[1].isdigit() or lookalikes.find(found[1]):
            return ""
        self.at = found.end()
        return " ".join(self._text[found.start(1) : found.end(1)].split())

    def _read_edge(self) -> None:
        while found := self._take(
            rf"(?:,\s*+)?(\()?(?:with\s++|at\s++|w/\s*+)?({_EDGE_WORD})(?![\w'’]| of\b)(?(1)\))"
        ):
            if self._edge:
                raise BadDice("Give advantage or disadvantage once. If you have both, they cancel out.")
            self._edge = -1 if found[2].startswith("dis") else 1

    def _value(self) -> Node:
        if found := self._take(r"([0-9]++(?:\.[0-9]++)?|\.[0-9]++)"):
            if len(found[1].partition(".")[2]) > 6:
                raise BadDice("A number in a roll can have at most 6 decimal places.")
            exact = Fraction(found[1])
            if not self._peek(r"d\s*+[0-9%]"):
                limits.checked_constant(int(exact))
            return Number(exact.numerator if exact.denominator == 1 else exact)
        if self._take(r"\("):
            return Brackets(self._inside(many=False)[0])
        if found := self._take(rf"({_WORD})\(|({'|'.join(FUNCTIONS)})\s++\("):
            function, arguments = found[1] or found[2], self._inside(many=True)
            if problem := call_fault(function, len(arguments)):
                raise BadDice(f"That roll {problem}.")
            return Call(function, tuple(arguments))
        if (found := self._peek(f"({_WORD})")) and found[1] != "d":
            key, self.at = self._known_name(found.start(1)) or (found[1].lower(), found.end())
            return Name(key)
        raise self.unreadable()

    def _known_name(self, start: int) -> tuple[str, int] | None:
        """The longest run of words there that names a value, and where it ends."""
        phrase = re.compile(rf"{_WORD}(?: {_WORD}){{0,{_MOST_NAME_WORDS - 1}}}").match(self._plain, start)
        words = phrase[0].split(" ") if phrase else []
        while words and self._known:
            if key := self._known(" ".join(words)):
                return key, start + len(" ".join(words))
            words.pop()
        return None

    def _inside(self, *, many: bool) -> list[Node]:
        self._depth += 1
        if self._depth > limits.MAX_NESTING:
            raise BadDice(
                f"That roll has too many brackets inside one another. The most is {limits.MAX_NESTING}."
            )
        nodes = [self._sum()]
        while many and self._take(","):
            nodes.append(self._sum())
        if not self._take(r"\)"):
            raise self.unreadable()
        self._depth -= 1
        return nodes

    def _sides(self) -> Node | None:
        if self._take(FUDGE):
            return None
        if found := self._take(r"([0-9]++)|%"):
            return Number(int(found[1] or 100))
        if self._peek(r"(?<=d)\("):
            return self._value()
        raise self.unreadable()

    def _throw(self, count: Node, sides: Node | None) -> Throw:
        if isinstance(count, Number):
            if not isinstance(count.value, int):
                raise self.unreadable()
            if count.value > limits.MAX_DICE:
                raise limits.too_many_dice()
            if count.value < 1:
                raise BadDice("Roll at least 1 die.")
        if isinstance(sides, Number) and not 1 <= sides.value <= limits.MAX_SIDES:
            raise limits.too_many_sides() if sides.value else BadDice("A die needs at least 1 side.")
        return self._options(Throw(count, sides))

    def _options(self, throw: Throw) -> Throw:
        count = throw.count
        while option := self._option(throw):
            field, value = option
            if getattr(throw, field):
                raise BadDice(f"{throw} cannot take that option twice. Give each kind once.")
            throw = replace(throw, **{field: value})  # type: ignore[arg-type]
        if throw.keep and isinstance(count, Number):
            mode, number = throw.keep
            most = int(count.value) - (mode[0] == "d")
            if number < 1 or (number > most and not throw.explode):
                verb = "keep" if mode[0] == "k" else "drop"
                raise BadDice(
                    f"You cannot {verb} {number:,} of {count} dice. Write it like 4d6kh3 or 4d6dl1."
                )
        self._last_throw = throw
        return throw

    def _option(self, throw: Throw) -> tuple[str, Keep | Comparison | bool] | None:
        if found := self._take(
            rf"(k[hl]|d[hl]|(?<!\s)k|k(?=[0-9])|(?<!\s)d(?=[0-9]))(?:\s*+([0-9]++)|{_OPTION_END})"
        ):
            return "keep", Keep({"k": "kh", "d": "dl"}.get(found[1], found[1]), int(found[2] or 1))
        if self._take(rf"ro(?=\s*+(?:-?[0-9]|{_SIGN}))"):
            return "reroll", self._comparison()
        if self._take(r"!(?!!)"):
            return "explode", self._comparison() if self._peek(rf"(?<=!)[0-9]|{_SIGN}") else True
        if throw.success and self._take(rf"f(?=\s*+(?:-?[0-9]|{_SIGN}))"):
            return "failure", self._comparison()
        if self._peek(rf"(?:{_SIGN})\s*+[-+(\w]"):
            return "success", self._comparison()
        return None

    def _comparison(self) -> Comparison:
        found = self._take(f"({_SIGN})?")
        assert found
        sign = _SIGNS.get(found[1], found[1])
        if self._peek(rf"[0-9]*+d(?:[0-9%]|{FUDGE})"):
            self._without_dice(self._part())
        if number := self._take(r"([+-]?[0-9]++)%?"):
            return Comparison(sign, Number(limits.checked_constant(int(number[1]))))
        target = self._without_dice(self._value())
        # Brackets keep a name apart from the options that follow it.
        return Comparison(sign, Brackets(target) if isinstance(target, Name) else target)

    def _without_dice(self, target: Node) -> Node:
        if throws(target):
            raise BadDice("Compare with a number, not with dice. To pit dice against dice, write 1d20-1d20.")
        return target

    def _refuse_loose_d(self, count: Node, start: int) -> None:
        """In "2d20+5 d1", the "d1" may drop a die or give the 5 its sides."""
        loose, before = self._peek(r"(?<=\s)d([0-9]++)"), self._last_throw
        if not (self._typed and loose and before and isinstance(count, Number)):
            return
        can_drop = isinstance(before.count, Number) and int(loose[1]) < before.count.value
        if can_drop or not self._plain[start].isspace():
            size, sign = loose[1][:8], self._plain[start - 1]
            other = f"{before}dl{size}{sign}{count}" if can_drop else f"{before}{sign}{count}+1d{size}"
            raise BadDice(
                f"That could mean {before}{sign}{count}d{size} or {other}. Type the one that you mean."
            )

    def _refuse_mixed_counting(self, parts: list[tuple[int, Node]]) -> None:
        """In "5+1d20>=15", the comparison belongs to the die alone, which is seldom what was meant."""
        operands = [operand for _, part in parts for operand in _operands(part)]
        counted = [each for each in operands if isinstance(each, Throw) and each.success]
        others = [each for each in operands if not any(throw.success for throw in throws(each))]
        if counted and others and (counted[0].count == Number(1) or any(map(throws, others))):
            throw = counted[0]
            total = str(Sum(tuple(parts))).replace(
                str(throw), str(replace(throw, success=None, failure=None))
            )
            raise BadDice(
                f"To compare the total, write ({total[:40]}){throw.success}. "
                f"To count successes, put brackets round {str(throw)[:20]}."
            )

    def unreadable(self) -> BadDice:
        shown, ahead = " ".join(self._plain.split()), self._plain[self.at :].strip()
        if not shown:
            return BadDice(f"No dice were given. {EXAMPLE}")
        advice = EXAMPLE
        if re.search(r"[0-9] ?d(?! ?[0-9%(])\b", shown):
            cause = "does not say how many sides the dice have"
        elif re.match(r"[.,][0-9]", ahead) or re.search(r"[.,][0-9]+ ?d", shown):
            cause = "needs whole numbers, without dots or commas"
        elif shown.count("(") != shown.count(")"):
            cause = "has a bracket without its partner"
        elif re.match(r"x ?[0-9]", ahead):
            cause, advice = "could multiply or repeat", "Multiply as in 2d6*3, or repeat as in 3x 2d6."
        elif re.match(r"r[0-9<>=]|rr", ahead):
            cause, advice = "cannot be read as dice", "To reroll once, write it like 2d6ro1."
        elif re.match(r"!|p", ahead) and "!" in shown:
            cause, advice = "cannot be read as dice", "Exploding dice are written 3d6! or 5d10!>=9."
        elif ahead.startswith("["):
            cause = "has a label that cannot be used"
            advice = f"Use up to {limits.MAX_LABEL_CHARACTERS} letters, as in 1d6[fire]."
        elif self._depth and re.match(_SIGN, ahead):
            cause, advice = "compares a total inside brackets", "Put that last, as in (2d6+3)>=8."
        elif re.search(r"[-+*/]$", self._plain[: self.at].rstrip()):
            cause = "needs a number or dice after each sign"
        else:
            cause = "cannot be read as dice"
        return BadDice(f'"{shown[:40]}" {cause}. {advice}')


def _operands(node: Node) -> list[Node]:
    if isinstance(node, Product):
        return [*_operands(node.left), *_operands(node.right)]
    return [node.inner if isinstance(node, Labelled) else node]
