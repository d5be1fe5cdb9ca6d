"""The roster and the events as files for a spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from functools import partial

from hudserver.rules.sheet import Sheet
from hudserver.services import history
from hudserver.services.actor import Role
from hudserver.services.documents import AVATAR, CHARACTER
from hudserver.services.game import Game
from hudserver.services.refereeing import oversight
from hudserver.services.sheets import roster_columns
from hudserver.store.events import Event
from hudserver.store.log import NEWEST, EventFilter

# Some events, as lines of the file, and where the next start.
Piece = tuple[str, int | None]

_BATCH = 500
_EVENT_COLUMNS = (
    "time_utc,receipt,kind,visibility,actor,actor_name,character,character_name,"
    "field,delta,test,die,target,success,dice,reason,text,undone_by"
)
# Spreadsheets set to East Asian languages also start a formula on the full-width signs.
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def roster_csv(game: Game, filters: Mapping[str, str] | None = None, text: str = "") -> bytes:
    """Characters in name order, as the roster's search finds them. Excel needs the byte order mark for UTF-8."""
    game.require(Role.GM)
    keys, added = list(game.rules.values), roster_columns.columns(game)
    file = io.StringIO()
    # Quoting all text keeps a name whole where the reader also splits at semicolons or spaces.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    # These go last, so that the others keep their places. A game may have a value of the same name.
    last = [f"roster_{key}" if key in keys else key for key in [*(each.key for each in added), "last_seen"]]
    csv.writer(file).writerow(["id", "avatar", "name", "status", *keys, *last])
    for sheets in _every_page(game, filters or {}, text):
        seen = roster_columns.last_seen(game, sheets)
        for sheet in sheets:
            values, when = sheet.values(), seen.get(sheet.avatar or "")
            texts = sheet.id, sheet.avatar or "", as_text(sheet.character.name), sheet.character.status
            more = [*(as_text(each.text(sheet)) for each in added), _utc(when) if when else ""]
            writer.writerow([*texts, *(values[key] for key in keys), *more])
    return file.getvalue().encode("utf-8-sig")


def events_csv(run: Callable[[Callable[[Game], Piece]], Piece], wanted: EventFilter) -> Iterator[bytes]:
    """Newest first, a batch at a time. The first is read at once, so that a refusal comes before the file."""
    first = run(partial(_piece, wanted=wanted, before=NEWEST))

    def pieces() -> Iterator[bytes]:
        text, before = first
        yield f"{_EVENT_COLUMNS}\r\n{text}".encode("utf-8-sig")
        while before is not None:
            text, before = run(partial(_piece, wanted=wanted, before=before))
            yield text.encode()

    return pieces()


def _piece(game: Game, wanted: EventFilter, before: int) -> Piece:
    game.require(Role.GM)
    events, following = game.log.page(wanted, _BATCH, before)
    ids = list({each for event in events for each in event.characters})
    names = {each.id: each.name for each in game.tx.browse(CHARACTER, ids)}
    keys = list({event.actor for event in events if event.actor})
    names |= {each.key: each.label for each in game.tx.browse(AVATAR, keys)}
    file = io.StringIO()
    undone = history.undoings(game, events)
    rows = (
        [*row, undone.get(event.receipt, "")]
        for event in events
        for row in _rows(event, names, wanted.character)
    )
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return file.getvalue(), following


def _rows(event: Event, names: dict[str, str], only: str | None) -> Iterator[list[str | int]]:
    """One for each change, so that a column of deltas can be summed. An event without any still has one."""
    actor, test = event.actor or "", event.test
    head = [_utc(event.time), event.receipt, event.kind, event.visibility, actor, names.get(actor, "")]
    outcome: list[str | int] = [test.name, test.die, test.target, int(test.success)] if test else [""] * 4
    dice = " ".join(f"d{sides}:{face}" for sides, face in event.dice)
    changes: list[tuple[str, str, str | int]] = [
        (each.character, each.field, each.delta) for each in event.changes if only in (None, each.character)
    ]
    for character, field, delta in changes or [(only or next(iter(event.characters), ""), "", "")]:
        yield [
            *head,
            character,
            names.get(character, ""),
            field,
            delta,
            *outcome,
            dice,
            event.reason,
            event.text,
        ]


def as_text(cell: str) -> str:
    """A player's text, with an apostrophe wherever a spreadsheet could take it to start a formula."""
    # Where the list separator is a semicolon, Excel starts a cell after one even inside these quotes.
    parts = cell.split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)


def _utc(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%d %H:%M:%S")


def _every_page(game: Game, filters: Mapping[str, str], text: str) -> Iterator[list[Sheet]]:
    after: str | None = ""
    while after is not None:
        sheets, after = oversight.roster_page(game, filters, text, after, _BATCH)
        yield sheets
