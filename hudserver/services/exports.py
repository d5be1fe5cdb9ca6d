"""The roster as a file for a spreadsheet."""

import csv
import io
from collections.abc import Iterator

from hudserver.rules.sheet import Sheet
from hudserver.services import roster
from hudserver.services.game import Game

_BATCH = 500
# Spreadsheets set to East Asian languages also start a formula on the full-width signs.
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def roster_csv(game: Game) -> bytes:
    """Every character in name order. The byte order mark is what makes Excel read it as UTF-8."""
    keys = list(game.rules.values)
    file = io.StringIO()
    # Quoting all text keeps a name whole where the reader also splits at semicolons or spaces.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(file).writerow(["id", "avatar", "name", "status", *keys])
    for sheet in _every_sheet(game):
        values = sheet.values()
        texts = sheet.id, sheet.avatar or "", as_text(sheet.character.name), sheet.character.status
        writer.writerow([*texts, *(values[key] for key in keys)])
    return file.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """A player's text, with an apostrophe wherever a spreadsheet could take it to start a formula."""
    # Where the list separator is a semicolon, Excel starts a cell after one even inside these quotes.
    parts = cell.split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)


def _every_sheet(game: Game) -> Iterator[Sheet]:
    after: str | None = ""
    while after is not None:
        sheets, after = roster.search(game, after=after, limit=_BATCH)
        yield from sheets
