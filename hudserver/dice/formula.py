"""A ruleset's arithmetic, such as "10 + str / 2": exact throughout, and rounded down once at the end."""

import ast
import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

from hudserver.dice.arithmetic import FUNCTIONS, OPERATORS, Exact, call_fault
from hudserver.errors import Refusal

# These also bound the work: without powers, no step can outgrow the product of everything written.
MAX_TEXT_CHARACTERS = 500
MAX_DEPTH = 64
MAX_NUMBER = 10**12
MAX_RESULT = 10**15

Lookup = Callable[[str], int]
_Step = Callable[[Lookup], Exact]

# Full-width forms by table, because Unicode's own normalising would also turn 2² into 22.
_SIGNS = str.maketrans("×·÷−–", "**/--") | {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ATOM = re.compile(r"(?P<number>[0-9]+(?:\.[0-9]+)?|\.[0-9]+)|[^\W\d]\w*")
_STRAY = re.compile(r"\*\*|[^-+*/%(), ]")
_DICE = re.compile(r"\b[0-9]+d[0-9%]", re.IGNORECASE)


class BadFormula(Refusal):
    """The formula cannot be read, or has no answer for these values."""


_SIGN_OF: dict[type[ast.operator], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
}


@dataclass(frozen=True, slots=True)
class Formula:
    text: str
    names: frozenset[str]
    # How many names, numbers and signs it has, which measures the work of evaluating it.
    parts: int
    _step: _Step = field(compare=False, repr=False)

    @classmethod
    def parse(cls, source: str | int, *, spelling: Callable[[str], str] = str.lower) -> "Formula":
        """`spelling` turns each name as written into the name that is looked up."""
        if isinstance(source, int):
            if abs(source) > MAX_NUMBER:
                raise BadFormula(f"A number in a formula can be at most {MAX_NUMBER:,}.")
            source = str(int(source))
        text = " ".join(source.split())
        if not text:
            raise BadFormula("The formula is empty.")
        compiler = _Compiler(text, spelling)
        step = compiler.compile()
        return cls(text, frozenset(compiler.names), compiler.parts, step)

    def evaluate(self, lookup: Lookup) -> int:
        try:
            result = math.floor(self._step(lookup))
        except ZeroDivisionError:
            raise _fault(self.text, "divides by zero") from None
        if abs(result) > MAX_RESULT:
            raise _fault(self.text, f"gives a number too large to use. The most is {MAX_RESULT:,}")
        return result

    def __str__(self) -> str:
        return self.text


def _fault(text: str, problem: str) -> BadFormula:
    shown = text if len(text) <= 80 else text[:77] + "..."
    return BadFormula(f'The formula "{shown}" {problem}.')


class _Compiler:
    """Turns one formula into closures.

    Python's parser sees only brackets, signs and a placeholder for each name and number. So a stat may
    be called `def`, 1.1 is never a float, and the rest of Python's syntax cannot be written at all.
    """

    def __init__(self, text: str, spelling: Callable[[str], str]) -> None:
        self.names: set[str] = set()
        self.parts = 0
        self._text = text
        self._spelling = spelling
        self._atoms: dict[str, re.Match[str]] = {}

    def compile(self) -> _Step:
        plain = unicodedata.normalize("NFC", self._text[: MAX_TEXT_CHARACTERS + 1]).translate(_SIGNS)
        if max(len(self._text), len(plain)) > MAX_TEXT_CHARACTERS:
            raise self._fault(f"is too long. The most is {MAX_TEXT_CHARACTERS} characters")
        self._check_signs(plain)
        try:
            tree = ast.parse(_ATOM.sub(self._placeholder, plain).strip(), mode="eval")
        except SyntaxError:
            raise self._unreadable() from None
        except (RecursionError, MemoryError):
            raise self._too_deep() from None
        return self._walk(tree.body, 1)

    def _check_signs(self, plain: str) -> None:
        if _DICE.search(plain):
            raise self._fault("has dice in it, but only numbers and names can go here")
        if stray := _STRAY.search(_ATOM.sub(" ", plain)) or re.search("[²³]", plain):
            raise self._fault(f"cannot use {stray[0]!r}. It can use + - * / // % and round brackets")
        if plain.count("(") != plain.count(")"):
            raise self._fault("has a bracket without its partner")
        depth = 0
        for character in plain:
            depth += (character == "(") - (character == ")")
            if depth > MAX_DEPTH:
                raise self._too_deep()

    def _placeholder(self, atom: re.Match[str]) -> str:
        name = f"_{len(self._atoms)}"
        self._atoms[name] = atom
        return f" {name} "

    def _walk(self, node: ast.expr, depth: int) -> _Step:
        if depth > MAX_DEPTH:
            raise self._too_deep()
        self.parts += 1
        match node:
            case ast.Name(id=placeholder):
                return self._atom(self._atoms[placeholder])
            case ast.UnaryOp(op=ast.UAdd()):
                return self._walk(node.operand, depth + 1)
            case ast.UnaryOp(op=ast.USub()):
                operand = self._walk(node.operand, depth + 1)
                return lambda lookup: -operand(lookup)
            case ast.BinOp() if type(node.op) in _SIGN_OF:
                apply = OPERATORS[_SIGN_OF[type(node.op)]]
                left, right = self._walk(node.left, depth + 1), self._walk(node.right, depth + 1)
                return lambda lookup: apply(left(lookup), right(lookup))
            case ast.Call(func=ast.Name(id=placeholder)) if not self._atoms[placeholder]["number"]:
                function = self._function(self._atoms[placeholder][0].lower(), len(node.args))
                steps = [self._walk(argument, depth + 1) for argument in node.args]
                return lambda lookup: function(*[step(lookup) for step in steps])
            case ast.Tuple(elts=[_, *_]):
                raise self._fault("has a stray comma. Write numbers like 1000 or 1.5")
        raise self._unreadable()

    def _atom(self, atom: re.Match[str]) -> _Step:
        if not atom["number"]:
            name = self._spelling(atom[0])
            self.names.add(name)
            return lambda lookup: lookup(name)
        exact = Fraction(atom[0])
        if exact > MAX_NUMBER:
            raise self._fault(f"has too large a number. The most is {MAX_NUMBER:,}")
        number = exact.numerator if exact.denominator == 1 else exact
        return lambda _: number

    def _function(self, name: str, given: int) -> Callable[..., Exact]:
        if problem := call_fault(name, given):
            raise self._fault(problem)
        return FUNCTIONS[name][0]

    def _fault(self, problem: str) -> BadFormula:
        return _fault(self._text, problem)

    def _too_deep(self) -> BadFormula:
        return self._fault(f"has too many steps inside one another. The most is {MAX_DEPTH}")

    def _unreadable(self) -> BadFormula:
        return self._fault("has a sign or a number missing. Write it like 10 + 2 * ranged_weapons")
