"""Matching names however they are typed, and suggesting the one that was meant."""

import heapq
import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from itertools import islice

MAX_CANDIDATES = 2_000
_COMPARED_CHARACTERS = 48
_SHORTLIST = 20
_ALIKE = 0.65

_GAPS = re.compile(r"[\s_\-\u2010-\u2015\u2212]+")
# Other scripts keep their marks: without them が would be か, and й would be и.
_LATIN_ACCENTS = re.compile(r"(?<=[a-z\u00df-\u024f])[\u0300-\u036f]+")
_STROKED = str.maketrans("øłđħı", "oldhi")


def fold(text: str) -> str:
    """The form in which two spellings of one name are equal: "Zoë_Ash" and "zoe  ash" give "zoe ash"."""
    if text.isascii():
        text = text.lower()
    else:
        apart = unicodedata.normalize("NFD", unicodedata.normalize("NFKC", text).casefold())
        text = unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", apart).translate(_STROKED))
    return _GAPS.sub(" ", text).strip()


def key_of(text: str) -> str:
    return fold(text).replace(" ", "_")


def spelling(table: Collection[str], name: str) -> str:
    """The key as the table has it, since a file may write it in any case."""
    if name in table:
        return name
    wanted = key_of(name)
    return next((key for key in table if key_of(key) == wanted), name)


def label_of(key: str) -> str:
    return " ".join(word[0].upper() + word[1:] for word in key.replace("_", " ").split())


def nearest(typed: str, candidates: Iterable[str], count: int = 3) -> list[str]:
    """The candidates that `typed` begins or misspells, best first, spelt as they were given."""
    wanted = _compared(typed)
    if not wanted:
        return []
    matcher = SequenceMatcher(b=wanted)
    scores: dict[str, float] = {}
    possible = []
    for candidate in islice(candidates, MAX_CANDIDATES):
        name = _compared(candidate)
        if name.startswith(wanted):
            scores[candidate] = 2 + len(wanted) / len(name)
        elif len(wanted) >= 3 and f" {wanted}" in name:
            scores[candidate] = 1 + len(wanted) / len(name)
        else:
            if len(name) >= 3 and wanted.startswith(name):
                scores[candidate] = _ALIKE
            matcher.set_seq1(name)
            if matcher.real_quick_ratio() >= _ALIKE:
                possible.append((matcher.quick_ratio(), name, candidate))
    # The full comparison is slow, so only the names with the most letters in common get it.
    for _, name, candidate in heapq.nlargest(_SHORTLIST, possible):
        matcher.set_seq1(name)
        if (score := matcher.ratio()) >= _ALIKE:
            scores[candidate] = score
    return heapq.nsmallest(count, scores, key=lambda candidate: (-scores[candidate], candidate))


def did_you_mean(typed: str, candidates: Iterable[str]) -> str:
    """A sentence to append to a message, with its leading space, or "" if nothing is near."""
    near = nearest(typed, candidates)
    return f" Did you mean {listed(near, 'or')}?" if near else ""


def listed(words: Iterable[str], joiner: str = "and") -> str:
    *others, last = list(words) or [""]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def _compared(text: str) -> str:
    return fold(text[: 2 * _COMPARED_CHARACTERS])[:_COMPARED_CHARACTERS]
