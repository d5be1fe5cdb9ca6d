"""Counts every request, and logs those that fail.

A line is built from the route's pattern and fixed wording, never from the address, headers or body as sent.
"""

import logging
import traceback
from collections.abc import Iterable
from http import HTTPMethod
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import request
from werkzeug.http import HTTP_STATUS_CODES

from hudserver.services.codes import avatar_key
from hudserver.services.server import COMMUNITY_NAME
from hudserver.web.counters import Counters
from hudserver.web.hud import PREFIX, prefix_of

_NOTES = "hudserver.log_fields"
_CLASS_OF_FIRST_PART = {"api": "api", "static": "static", "healthz": "health", "metrics": "metrics"}
_RESEND = "Told to resend: over the rate limit, the store is away, or the body was cut short"

log = logging.getLogger("hudserver.requests")


def observed(application: WSGIApplication, counters: Counters) -> WSGIApplication:
    def observing(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started, status = perf_counter(), 500
        body: Iterable[bytes] = ()

        def start(status_line: str, *rest: Any) -> Any:
            nonlocal status
            status = int(status_line[:3])
            return start_response(status_line, *rest)

        try:
            body = application(environ, start)
            return body
        finally:
            seconds, path = perf_counter() - started, environ["PATH_INFO"]
            route_class = "hud" if prefix_of(path) else _class_of(path)
            counters.count_request(route_class, status, seconds)
            if status >= 400 or log.isEnabledFor(logging.DEBUG):
                notes = _hud_notes(environ, status, body) if route_class == "hud" else environ.get(_NOTES, {})
                _log_request(environ["REQUEST_METHOD"], status, seconds, notes)

    return observing


class FaultCounter(logging.Handler):
    """A HUD is answered 200 even after a fault, so faults are counted as they are logged."""

    def __init__(self, counters: Counters) -> None:
        super().__init__(logging.ERROR)
        self._counters = counters

    def emit(self, record: logging.LogRecord) -> None:
        self._counters.count_fault()


def note_route(_error: BaseException | None) -> None:
    notes = request.environ.setdefault(_NOTES, {})
    if request.url_rule:
        notes["route"] = request.url_rule.rule
        notes["community"] = (request.view_args or {}).get("community", "")


def note_cause(error: BaseException) -> None:
    """By type and place, because a refusal's wording can quote what was sent."""
    error = getattr(error, "original_exception", None) or error
    places = [
        f" in {frame.f_globals['__name__']}.{frame.f_code.co_name}"
        for frame, _ in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith("hudserver.")
    ]
    request.environ.setdefault(_NOTES, {})["cause"] = type(error).__name__ + "".join(places[-1:])


def _class_of(path: str) -> str:
    return _CLASS_OF_FIRST_PART.get(path[1:].partition("/")[0], "page")


def _hud_notes(environ: WSGIEnvironment, status: int, body: Iterable[bytes]) -> dict[str, Any]:
    prefix = prefix_of(environ["PATH_INFO"]) or PREFIX
    notes = {
        "route": f"{prefix}<community>",
        "community": environ["PATH_INFO"].removeprefix(prefix),
        "avatar": avatar_key(environ.get("HTTP_X_SECONDLIFE_OWNER_KEY", "")),
    }
    if status == 429:
        notes["cause"] = _RESEND
    elif status >= 400:
        # The first sentence is in fixed words. What follows can quote a community's settings.
        reason = b"".join(body).decode().partition("\n")[0].partition("\t")[2]
        notes["cause"] = reason.partition(". ")[0].removesuffix(".")
    return notes


def _log_request(method: str, status: int, seconds: float, notes: dict[str, Any]) -> None:
    fields = {
        "method": method if method in HTTPMethod.__members__ else "other",
        "route": "unknown",
        "status": status,
        "ms": round(seconds * 1000, 2),
        **{name: value for name, value in notes.items() if value},
    }
    if status == 404 or not COMMUNITY_NAME.fullmatch(fields.get("community", "")):
        fields.pop("community", None)
    if status < 400:
        log.debug("Request answered", extra={"fields": fields})
        return
    fields.setdefault("cause", HTTP_STATUS_CODES.get(status))
    if status < 500:
        log.info("Request rejected", extra={"fields": fields})
    else:
        log.warning("Request failed", extra={"fields": fields})
