"""Reading a typed command from left to right."""

import re
import unicodedata
from collections.abc import Iterator

from hudserver.errors import Refusal

# Marks a text-box answer as one piece. It is a control character, so players' text never contains it.
_LITERAL = "\x02"
_QUOTED = re.compile(r"""(?:\x02([^\x02]*)\x02|"(.*?)"|[“„](.*?)[”“]|'(.*?)'|‘(.*?)’)[,:]?(?: |$)""")
_NUMBER = re.compile(r"([+-]?)\$?([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)[,:]?")
_REST_OF_NUMBER = re.compile(r"(?:(\d{3})|[.,]\d+|k|hundred|thousand|million)[,:]?", re.IGNORECASE)
_MOST_DIGITS = 12


def literal(text: str) -> str:
    return f"{_LITERAL}{text}{_LITERAL}"


def as_shown(command: str) -> str:
    return command.replace(_LITERAL, '"')


def number_in(word: str) -> int | None:
    """“10”, “+10”, “−10”, “$10” or “1,500”. An absurdly long number is capped, which leaves it past every limit."""
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", word).replace("−", "-").replace("–", "-"))
    if not found:
        return None
    digits = found[2].replace(",", "").lstrip("0") or "0"
    return int(found[1] + (digits if len(digits) <= _MOST_DIGITS else "9" * _MOST_DIGITS))


class Words:
    """`text` is what has not been read yet. It has single spaces and no line breaks."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __bool__(self) -> bool:
        return bool(self.text)

    def peek(self) -> str:
        return self.text.partition(" ")[0]

    def quoted(self) -> str | None:
        """Takes the quoted piece that comes next, if one does."""
        found = _QUOTED.match(self.text)
        if not found:
            return None
        self.text = self.text[found.end() :]
        return found[found.lastindex or 1].strip()

    def take(self) -> str:
        """Takes a quoted piece, or else one word."""
        piece = self.quoted()
        if piece is None:
            piece, _, self.text = self.text.partition(" ")
        return piece

    def refuse_split_number(self, taken: str) -> None:
        """Call it after taking a number: "1 000" must not be read as 1, with "000" starting the reason."""
        rest = _REST_OF_NUMBER.fullmatch(self.peek())
        if rest and not (rest[1] and re.search(r"\d{4}|:$", taken)):
            raise Refusal(
                f"Is “{taken[:20]} {rest[0][:20]}” one number? Write it in digits with no spaces, such as 1000. "
                "If not, put what follows the number in quotes."
            )

    def rest(self) -> str:
        """Takes everything, less any quotation marks around the whole."""
        whole = self.text
        piece = self.quoted()
        if piece is None or self.text:
            piece = whole.replace(_LITERAL, "")
        self.text = ""
        return piece

    def phrases(self, most_words: int) -> Iterator[tuple[str, str]]:
        """Each way to read a name here, longest first, with the text that would be left."""
        ahead = Words(self.text)
        if (piece := ahead.quoted()) is not None:
            yield piece, ahead.text
            return
        words = self.text.split(" ", most_words)
        for count in range(min(len(words), most_words), 0, -1):
            yield " ".join(words[:count]).rstrip(",:"), " ".join(words[count:])
