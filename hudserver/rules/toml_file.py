"""Reading a TOML file from someone who may be neither a programmer nor a friend."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from hudserver.errors import Refusal

T = TypeVar("T")

MAX_FILE_BYTES = 256 * 1024
MAX_DEPTH = 20
MAX_INTEGER = 2**63 - 1

# The closing quotes are optional so that an unclosed text is passed over once, not retried from every quote.
_TEXT_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\[^\n])*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
_HEADING_OR_TEXT = re.compile(
    rf"(?P<heading>^[ \t]*+\[\[?[A-Za-z][\w. -]*+\])|{_TEXT_OR_COMMENT.pattern}", re.DOTALL | re.MULTILINE
)
_SPACE_IN_A_KEY = re.compile(r"(?<=\w) ++(?=\w)")
_BRACKET = re.compile(r"[\[\]{}]")
_LONG_DOTTED_KEY = re.compile(rf"(?:\.[\w \t-]++){{{MAX_DEPTH}}}")
_LONG_NUMBER = re.compile(r"[0-9][0-9_]{100}")
_PLACE = re.compile(r" \(at (?:line ([0-9]+), column [0-9]+|end of document)\)$")

_NEEDS_VALUE = (
    'A value is missing or mistyped. Text needs quotes, like name = "Ash"; yes and no are true and false.'
)
_GIVEN_TWICE = "This key or [heading] is already given further up. Keep only one."
_UNCLOSED_TEXT = "A text is missing its closing quote."
_PLAIN_WORDS = {
    "Invalid value": _NEEDS_VALUE,
    "Cannot overwrite": _GIVEN_TWICE,
    "Cannot declare": _GIVEN_TWICE,
    "Cannot mutate": _GIVEN_TWICE,
    "Cannot redefine": _GIVEN_TWICE,
    "Duplicate inline": "The same key is given twice between { and }.",
    "Expected '='": "Write each line as key = value, with _ for any space in the key. Start a note with #.",
    "Invalid statement": "Write each line as key = value or [heading]. Start a note with #.",
    "Expected ']": "A [heading] needs its closing bracket, and _ for any space.",
    "Expected newline": 'There is more after the value. Text, dice and formulas need quotes, like "2d6 + 1".',
    "Unclosed array": "A list is missing a comma or its closing ].",
    "Unclosed inline": "A { table } is missing a comma, quotes or its closing }. It must stay on one line.",
    "Unterminated string": _UNCLOSED_TEXT,
    "Illegal character '\\n'": _UNCLOSED_TEXT,
    "Found invalid character '\\r'": "Save the file with Windows (CRLF) or Unix (LF) line ends.",
    "Unescaped": "Write a backslash inside quotes as \\\\.",
}


class BadToml(Refusal):
    """The file cannot be read as TOML, or is past a limit."""


def read_toml(source: bytes | str) -> dict[str, Any]:
    text = as_strict_toml(source)
    _check_before_parsing(text)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_fault(text, str(error)) from None
    _check_parsed(data, ())
    return data


def as_strict_toml(source: bytes | str) -> str:
    return _HEADING_OR_TEXT.sub(_without_spaces, _text_of(source))


def notes_in(text: str) -> list[str]:
    return [found.rstrip() for found in _TEXT_OR_COMMENT.findall(text) if found.startswith("#")]


def copied(value: T) -> T:
    """A deep copy of plain data, several times quicker than `copy.deepcopy`."""
    if isinstance(value, dict):
        return cast(T, {key: copied(inner) for key, inner in value.items()})
    return cast(T, [copied(inner) for inner in value]) if isinstance(value, list) else value


def merged(base: Mapping[str, Any], override: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `override` laid over it, table by table. The result shares nothing with either."""
    result = {}
    for key, value in {**base, **override}.items():
        if key in override and isinstance(value, Mapping) and isinstance(base.get(key), Mapping):
            result[key] = merged(base[key], value)
        else:
            result[key] = copied(value)
    return result


def _text_of(source: bytes | str) -> str:
    raw = source.encode(errors="surrogatepass") if isinstance(source, str) else source
    if len(raw) > MAX_FILE_BYTES:
        raise BadToml(f"The file is too large. The most is {MAX_FILE_BYTES // 1024} KB.")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadToml(
            "The file is not saved as UTF-8 text. In Notepad, choose Save As and set Encoding to UTF-8."
        ) from None


def _without_spaces(found: re.Match[str]) -> str:
    """TOML has no [values.Ranged Weapons], but people write it, and it can only mean one thing."""
    return _SPACE_IN_A_KEY.sub("_", found[0]) if found["heading"] else found[0]


def _check_before_parsing(text: str) -> None:
    """Refuse what would make the parser recurse or crawl: deep brackets, long dotted keys, long numbers."""
    bare = _TEXT_OR_COMMENT.sub(lambda found: "_" + "\n" * found[0].count("\n"), text)

    def fault(found: re.Match[str], problem: str) -> BadToml:
        line_number = bare.count("\n", 0, found.start()) + 1
        return BadToml(f"Line {line_number}: {problem}")

    too_deep = f"This is nested too deeply. The most is {MAX_DEPTH} levels."
    depth = 0
    for bracket in _BRACKET.finditer(bare):
        depth = depth + 1 if bracket[0] in "[{" else max(depth - 1, 0)
        if depth > MAX_DEPTH:
            raise fault(bracket, too_deep)
    if key := _LONG_DOTTED_KEY.search(bare):
        raise fault(key, too_deep)
    if number := _LONG_NUMBER.search(bare):
        raise fault(number, "This number is too large.")


def _check_parsed(value: object, path: tuple[str, ...]) -> None:
    if len(path) > MAX_DEPTH:
        raise BadToml(f"{path[0][:40]} is nested too deeply. The most is {MAX_DEPTH} levels.")
    if isinstance(value, dict):
        for key, inner in value.items():
            _check_parsed(inner, (*path, key))
    elif isinstance(value, list):
        for inner in value:
            _check_parsed(inner, (*path, ""))
    elif isinstance(value, int) and abs(value) > MAX_INTEGER:
        raise BadToml(f"The number at {'.'.join(filter(None, path))[:120]} is too large.")


def _syntax_fault(text: str, message: str) -> BadToml:
    lines = text.split("\n")
    place = _PLACE.search(message)
    line_number = int(place[1]) if place and place[1] else text.rstrip().count("\n") + 1
    problem = next(
        (plain for start, plain in _PLAIN_WORDS.items() if message.startswith(start)),
        _PLACE.sub("", message)[:120] + ".",
    )
    if re.search("[“”„‘’]", lines[line_number - 1]):
        problem += ' This line has curly quotes: around a text, use straight ones (").'
    if re.search("[\u00a0\u200b\u202f\u3000]", lines[line_number - 1]):
        problem += " This line has a special space, often from pasting: type its spaces again."
    return BadToml(f"Line {line_number}: {problem}")
