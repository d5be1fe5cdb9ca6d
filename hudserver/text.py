"""Players' text, made safe to keep and to place inside the server's own sentences."""

import re
from itertools import accumulate

from hudserver.errors import Refusal

NAME_LENGTH = 64
NOTE_LENGTH = 300

# Controls, and the fillers that draw as blanks and could push text onto what looks like a new line.
_BLANKS = re.compile("[\x00-\x1f\x7f-\x9f\u115f\u1160\u2800\u3164\uffa0]")
# Direction overrides and other marks that draw nothing. The joiners stay: scripts and emoji need them.
_UNSEEN = re.compile(
    "[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ud800-\udfff\ufdd0-\ufdef\ufeff]"
)
# Marks that draw nothing alone but shape their neighbours. A flag takes six; more in a row are only padding.
INVISIBLE = "[\u034f\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e01ef]"
_PADDING = re.compile(f"{INVISIBLE}{{8,}}")
_BLANK = re.compile(f"(?:{INVISIBLE}| )*")
_LIKE_A_RESULT = re.compile(r"[:：#＃]|^(?=.*\d)(?:\S+ ){3}")
_ASIDE_BYTES = 450
_DOUBLE_QUOTES = re.compile('["“”„‟″＂]')


def one_line(text: str) -> str:
    """The text with single spaces in place of line breaks, tabs and runs of blanks."""
    if not text.isascii() or not text.isprintable():
        text = _BLANKS.sub(" ", _PADDING.sub("", _UNSEEN.sub("", text)))
    return " ".join(text.split())


def paragraphs(text: str) -> str:
    """Like `one_line`, but line breaks stay, with at most one empty line in a row."""
    return re.sub("\n{3,}", "\n\n", "\n".join(map(one_line, text.splitlines()))).strip()


def checked(text: str, what: str, limit: int = NOTE_LENGTH, *, required: bool = True) -> str:
    """`one_line`, refused where it is empty or too long."""
    return _within(one_line(text), what, limit, required)


def checked_paragraphs(text: str, what: str, limit: int, *, required: bool = True) -> str:
    return _within(paragraphs(text), what, limit, required)


def _within(text: str, what: str, limit: int, required: bool) -> str:
    if required and _BLANK.fullmatch(text.replace("\n", " ")):
        raise Refusal(f"The {what} cannot be empty.", field=what)
    if len(text) > limit:
        raise Refusal(f"The {what} can be at most {limit} characters; this one has {len(text)}.", field=what)
    return text


def quoted(text: str) -> str:
    """The text in quotation marks that it cannot close."""
    return "“" + _DOUBLE_QUOTES.sub("'", text) + "”"


def aside(text: str) -> str:
    """A comment or reason as it stands inside a result: short enough that it cannot spill into a second line."""
    if not text:
        return ""
    # In chat, each of these may be swapped for a look-alike that is two bytes longer.
    costs = accumulate(len(each.encode()) + 2 * (each in '"@./<#') for each in text)
    kept = sum(cost <= _ASIDE_BYTES for cost in costs)
    return f" ({quoted(text[:kept] + ('…' if kept < len(text) else ''))})"


def without_quotations(text: str) -> str:
    """A result without the comments, reasons and names that `aside` and `quoted` put into it."""
    return re.sub("“[^”]*”", "“…”", re.sub(r" \(“[^”]*”\)", "", text))


def as_a_name(name: str) -> str:
    """A name as it stands in a sentence: in quotation marks where it could be read as a result of its own."""
    return quoted(name) if _LIKE_A_RESULT.search(name) else name


def shortened(text: str, limit_bytes: int) -> str:
    """The text within a number of UTF-8 bytes, cut between characters and marked where it was cut."""
    data = text.encode()
    if len(data) <= limit_bytes:
        return text
    return data[: limit_bytes - 3].decode(errors="ignore").rstrip() + "…"


def wrapped(text: str, limit_bytes: int) -> list[str]:
    """The whole text in pieces within a number of UTF-8 bytes, broken at spaces where there are any."""
    pieces = []
    while len(data := text.encode()) > limit_bytes:
        head = data[:limit_bytes].decode(errors="ignore")
        if " " in head[len(head) // 2 :]:
            head = head.rpartition(" ")[0]
        pieces.append(head)
        text = text[len(head) :].lstrip()
    return [*pieces, text]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def ago(seconds: int) -> str:
    return f"{duration(seconds)} ago" if seconds > 0 else "just now"


def duration(seconds: int) -> str:
    """A wait in its two largest units, rounded up to the minute once it passes one."""
    if seconds < 60:
        return counted(max(seconds, 0), "second")
    hours, minutes = divmod(-(-seconds // 60), 60)
    days, hours = divmod(hours, 24)
    parts = [counted(n, unit) for n, unit in ((days, "day"), (hours, "hour"), (minutes, "minute")) if n]
    return " ".join(parts[:2])
