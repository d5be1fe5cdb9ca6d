"""Text as Discord shows it: with no mention, markup or link, and within a message's length."""

import re

from hudserver.text import one_line

MESSAGE_LENGTH = 2000

_ZERO_WIDTH_SPACE = "\u200b"
_MARKUP = re.compile(r"[\\*_~|`\[\]<>#]")
# A backslash does not stop @everyone or a bare address, so these are parted from what follows them.
_JOINS = re.compile(r"[@:.。．｡](?=\S)")


def length(text: str) -> int:
    """An emoji may count as two characters, so it does here."""
    return len(text.encode("utf-16-le")) // 2


def plain(text: str, limit: int = MESSAGE_LENGTH) -> str:
    """One line that reads as it was typed, cut to the limit.

    It must not begin a line, where a hyphen or a number would start a list.
    """
    safe = _JOINS.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", _MARKUP.sub(r"\\\g<0>", one_line(text)))
    if length(safe) <= limit:
        return safe
    kept = safe.encode("utf-16-le")[: 2 * (limit - 1)].decode("utf-16-le", errors="ignore")
    return kept.rstrip("\\") + "…"


def line(heading: str, text: str, receipt: str) -> str:
    """One event. It always fits in a message."""
    start, end = f"**{heading}** ", f" `#{receipt}`"
    return start + plain(text, MESSAGE_LENGTH - length(start + end)) + end
