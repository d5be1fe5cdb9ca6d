"""Spreadsheet files, the same from the API and from pages."""

from collections.abc import Callable, Iterator
from functools import partial

from flask import Response, stream_with_context

from hudserver.services.game import Game
from hudserver.services.records import exports
from hudserver.store.log import EventFilter

Run = Callable[[str, Callable[[Game], exports.Piece]], exports.Piece]


def download(filename: str, body: bytes | Iterator[bytes]) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    response = Response(body, mimetype="text/csv", headers=headers)
    response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response


def events_file(community: str, run: Run, wanted: EventFilter) -> Response:
    pieces = exports.events_csv(partial(run, community), wanted)
    return download(f"{community}-events.csv", stream_with_context(pieces))
