"""Matching a name when it is typed with another apostrophe, or without its ornaments."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile
from typing import TypeVar

from hudserver.rules.names import fold
from hudserver.services.documents import ROSTER
from hudserver.services.game import Game
from hudserver.text import INVISIBLE

# Folding turns ´ into a space and a combining accent.
_APOSTROPHES = re.compile(f"['`‘’‚‛′‵ʹʻʼʽꞌ]| ?(?<!\\w)\u0301|{INVISIBLE}")
_OTHER_SCRIPTS = re.compile("[^a-z0-9\u00df-\u024f]+")
# A word like this is the next argument, such as a modifier, a price or an empty reason.
_ARGUMENT = re.compile(r" [+$=@\x02]| (?:(?![a-zA-Z0-9])[!-~“”‘’])+$")
_PAGE = 500

T = TypeVar("T")


def bare(folded: str) -> str:
    """Only letters and digits, in words: "★ o’neil ★" gives "oneil"."""
    text = _APOSTROPHES.sub("", folded)
    return " ".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split())


def as_typed(typed: str) -> str:
    """The bare form of what was typed, or "" where that cannot be only a name."""
    return "" if _ARGUMENT.search(typed) else bare(fold(typed))


def meant(typed: str, named: Iterable[tuple[str, T]]) -> T | None:
    """The thing that has this name or, failing that, the only one whose name is the same when both are bare."""
    named, folded, wanted = [(fold(name), thing) for name, thing in named], fold(typed), as_typed(typed)
    for name, thing in named:
        if name == folded:
            return thing
    # Without letters, “-5” would be “+5”.
    alike = [thing for name, thing in named if bare(name) == wanted] if any(map(str.isalpha, wanted)) else []
    return alike[0] if alike and all(each == alike[0] for each in alike) else None


@lru_cache(maxsize=16_384)
def forms(folded: str) -> frozenset[str]:
    """Letters of another script are often ornaments on a Latin name, as in 彡Luna彡, so it is tried without."""
    latin = _OTHER_SCRIPTS.sub(" ", bare(folded)).strip()
    return frozenset({bare(folded), latin} if re.search("[a-z]{2}", latin) else {bare(folded)})


def forms_of(member: str) -> frozenset[str]:
    return forms(member.partition("\t")[0])


def starting(game: Game, wanted: str, *, ornamented_only: bool = False) -> list[str]:
    """The roster's members whose bare name starts with `wanted`, which is bare.

    With `ornamented_only`, names that open with a plain letter are not read, which is most of a large roster.
    """
    candidates = _candidates(game, "" if ornamented_only else wanted[0])
    found = (each for each in candidates if any(form.startswith(wanted) for form in forms_of(each)))
    return sorted(set(found))


def _candidates(game: Game, initial: str) -> Iterator[str]:
    """The roster is in order of folded names, so one that opens with an ornament lies before a or after z."""
    for page in game.tx.member_pages(ROSTER, prefix=initial, size=_PAGE) if "a" <= initial <= "z" else ():
        yield from page
    yield from takewhile(lambda member: member < "a", _after(game, "", size=50))
    yield from _after(game, "{", size=_PAGE)


def _after(game: Game, after: str, size: int) -> Iterator[str]:
    while True:
        page = game.tx.members(ROSTER, after=after, limit=size)
        yield from page
        if len(page) < size:
            return
        after, size = page[-1], _PAGE
