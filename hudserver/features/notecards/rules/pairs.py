"""The labelled numbers and facts on one line of a card, however they are set apart."""

import re
from dataclasses import dataclass, field

from hudserver.features.notecards.rules.layout import (
    BRACKETS,
    LITERAL,
    NAME,
    NOTHING,
    Layout,
    squash,
    unquoted,
)
from hudserver.rules.fields import LARGEST_VALUE

_LABEL_CHARACTERS = 70
_WORD = re.compile(r"[^\W\d_]+|\d+")
_GAP = re.compile(r"""[\s,;|/*•·"–—-]*""")
_SUM = r"[a-z]+(?: ?\+ ?[a-z]+)+(?: ?- ?\d+%?)?"
_FORMULA = re.compile(rf"{_SUM}|[a-z]+ ?- ?\d+%", re.IGNORECASE)
# Leaders, a formula that was left in, or sums such as “20+25=”. A dash that touches a digit may be a minus.
_LEADER = re.compile(
    rf"""(?:[\s.:：=…·_|,;)*"$]|[-–—]{{2,}}|[-–—](?!\d)|{_SUM}|\d+(?: ?\+ ?\d+)+ ?=)*""", re.IGNORECASE
)
_DIGITS = r"\d{1,3}(?:[, ']\d{3})+(?!\d)|\d+"
_NUMBER = re.compile(rf"(?P<sign>[-+−–])?(?P<now>{_DIGITS})(?: ?/ ?(?P<most>{_DIGITS}))?")
_UNIT = re.compile(r" ?(%|[^\W\d_]+)")
_RUNS_ON = re.compile(r"[^\W_]|[.,]\d| ?[+*/] ?\d|-\d")
_MARK = re.compile(r"\**\s*(?:[:：=|,;]|\.{2,}|…+|[-–—]+ )[\s*]*")
_EXAMPLE = re.compile(r"\bexample:? \S+-\d+$", re.IGNORECASE)
_LITERAL = re.compile(rf"{LITERAL}(?=\s*(?:$|[,;|]))")
_NEXT = re.compile(r"[,;|]")


@dataclass
class Pairs:
    """`numbers` holds (key, number, the number after a slash). `marked` is whether the line is surely labelled."""

    numbers: list[tuple[str, int, int | None]] = field(default_factory=list)
    texts: list[tuple[str, str]] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    marked: bool = False


def scan(layout: Layout, line: str) -> Pairs:
    found, at = Pairs(), 0
    while (at := _past(_GAP, line, at)) < len(line):
        if (note := BRACKETS.match(line, at)) and _is_aside(layout, note[1]):
            at = note.end()
            continue
        if (formula := _FORMULA.match(line, at)) and "+" in formula[0] and found.marked:
            at = formula.end()
            continue
        name, start = _label(layout, line, at)
        end = None
        if name in layout.numbers:
            end = _number(layout, layout.numbers[name], line, start, found)
        if end is None and name in layout.texts:
            end = _text(layout, layout.texts[name], line, start, found)
        if end is None:
            stop = _NEXT.search(line, at)
            end = stop.end() if stop else len(line)
            if squash(line[at:end]):
                found.left.append(line[at:end].rstrip(",;|"))
        at = end
    return found


def _past(pattern: re.Pattern[str], line: str, at: int) -> int:
    match = pattern.match(line, at)
    return match.end() if match else at


def _label(layout: Layout, line: str, at: int) -> tuple[str, int]:
    """The longest label that starts here, and where it ends."""
    best, name = ("", at), ""
    for word in _WORD.finditer(line, at, at + _LABEL_CHARACTERS) if line[at].isalnum() else ():
        name += squash(word[0])
        if name in layout.numbers or name in layout.texts:
            best = name, word.end()
        if line[word.end() : word.end() + 1] == ":":
            break
    return best


def _is_aside(layout: Layout, text: str) -> bool:
    word = squash(text)
    return (
        not word or word in layout.numbers or bool(_FORMULA.fullmatch(text.strip())) or layout.is_hint(text)
    )


def _number(layout: Layout, key: str, line: str, start: int, found: Pairs) -> int | None:
    at = _past(_LEADER, line, start)
    while (note := BRACKETS.match(line, at)) and _is_aside(layout, note[1]):
        at = _past(_LEADER, line, note.end())
    number = _NUMBER.match(line, at + line.startswith(("(", "["), at))
    if number is None:
        # A label with nothing filled in.
        marked = bool(re.search(r"[:：=…]|\.\.", line[start:at]))
        if squash(line[at:]) in NOTHING:
            found.marked |= marked
            return len(line)
        return at if marked and _label(layout, line, at)[0] else None
    end = number.end()
    if unit := _UNIT.match(line, end):
        own = layout.unit(key).lower()
        spelt = layout.numbers.get(squash(unit[1])) == key and not squash(line[unit.end() :])
        if spelt or unit[1].lower() in ("%", own, "pts", "points") or (own, unit[1].lower()) == ("c", "cr"):
            end = unit.end()
    now, most = (re.sub(r"\D", "", number[part] or "") for part in ("now", "most"))
    if _RUNS_ON.match(line, end) or (most and key not in layout.rules.pools):
        return None
    if max(len(now), len(most)) > len(str(LARGEST_VALUE)) or max(int(now), int(most or 0)) > LARGEST_VALUE:
        return None
    found.marked = True
    # “Strength-20” is a dash, unless the value can be below zero.
    minus = number["sign"] not in (None, "+") and (at > start or layout.rules.values[key].min < 0)
    if now != "00":
        found.numbers.append((key, -int(now) if minus else int(now), int(most) if most else None))
    return end


def _text(layout: Layout, key: str, line: str, start: int, found: Pairs) -> int | None:
    mark = _MARK.match(line, start)
    if not mark and (key == NAME or line[start : start + 1] not in ("", " ", "(")):
        return None
    found.marked |= bool(mark)
    at = mark.end() if mark else start
    if exact := _LITERAL.match(line, at):
        found.texts.append((key, unquoted(exact[0])))
        return exact.end()
    end = _next_label(layout, line, at)
    text = layout.without_hints(line[at:end])
    text = " ".join(_EXAMPLE.sub("", text.strip()).split()).strip(" ,;|/")
    if typed_inside := BRACKETS.fullmatch(text):
        text = typed_inside[1].strip()
    if squash(text) not in NOTHING:
        found.texts.append((key, text))
    return end


def _next_label(layout: Layout, line: str, at: int) -> int:
    for word in _WORD.finditer(line, at):
        name, end = _label(layout, line, word.start())
        if name and line[end:].lstrip().startswith((":", "：", "=")):
            return word.start()
    return len(line)
