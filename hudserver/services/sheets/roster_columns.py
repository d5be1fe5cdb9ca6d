"""The columns that features add to the staff's roster and its CSV, and narrowing the roster by them."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

from hudserver.errors import NotFound
from hudserver.loader import Hook
from hudserver.rules.sheet import Sheet
from hudserver.services.documents import AVATAR, roster_member
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.text import NAME_LENGTH, quoted

Wanted = Callable[[Sheet], bool]
_BATCH = 500


@dataclass(frozen=True)
class Column:
    """`key` heads it in the CSV. One that can narrow the roster does so by a query parameter of that name.

    `choices` are the labels to offer, by value. `narrow` takes a value as typed, and refuses an unknown one.
    """

    key: str
    label: str
    text: Callable[[Sheet], str]
    choices: Mapping[str, str] = field(default_factory=dict)
    narrow: Callable[[str], Wanted] | None = None


added_columns = Hook[Callable[[Game], Iterable[Column]]]("service")


def columns(game: Game) -> list[Column]:
    return [column for find in added_columns for column in find(game)]


def filters_in(game: Game, query: Mapping[str, str]) -> dict[str, str]:
    """The part of a page's query that narrows the roster."""
    return {each.key: query[each.key] for each in columns(game) if each.narrow and query.get(each.key)}


def narrowing(game: Game, filters: Mapping[str, str]) -> Wanted | None:
    """The test that these filters make, or None if all are blank."""
    known = {each.key: each.narrow for each in columns(game) if each.narrow}
    tests = []
    for key, typed in filters.items():
        if typed.strip() and key not in known:
            raise NotFound(f"There is no {key} called {quoted(typed[:NAME_LENGTH])}.", field=key)
        if typed.strip():
            tests.append(known[key](typed))
    return (lambda sheet: all(test(sheet) for test in tests)) if tests else None


def search(
    game: Game, wanted: Wanted, text: str, after: str, limit: int, also: Collection[str] = ()
) -> tuple[list[Sheet], str | None]:
    """As `roster.search`, but only those that are wanted. It may read the whole roster."""
    found: list[Sheet] = []
    place: str | None = after
    while place is not None and len(found) <= limit:
        sheets, place = roster.search(game, text=text, after=place, limit=_BATCH, also=also)
        found += filter(wanted, sheets)
    return found[:limit], roster_member(found[limit - 1].character) if len(found) > limit else None


def last_seen(game: Game, sheets: Iterable[Sheet]) -> dict[str, int]:
    """By avatar: when its HUD last checked in, to within an hour. One that never has is left out."""
    keys = sorted({sheet.avatar for sheet in sheets if sheet.avatar})
    return {each.key: each.seen for each in game.tx.browse(AVATAR, keys) if each.seen}
