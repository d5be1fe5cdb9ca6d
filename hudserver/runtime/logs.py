"""The log of a running server: one JSON object a line on standard error, with floods cut short.

A record's `extra={"fields": {...}}` joins its line.
"""

import json
import logging
import os
import re
import sys
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from hudserver.config import Config
from hudserver.runtime.redaction import HIDDEN, described, redactor

WINDOW_SECONDS = 60
LINES_PER_WINDOW = 5
MOST_KINDS = 100
MESSAGE_CHARACTERS = 1000

_KIND_FIELDS = ("route", "status", "cause")
_SIGNAL_NAME = re.compile("SIG[A-Z0-9]{2,6}")
# gunicorn follows these words with the bytes that it could not parse.
_INVALID_REQUEST = "Invalid request"

_Kind = tuple[int, str, str, tuple[tuple[str, Any], ...]]


def start_logging(config: Config) -> None:
    handler = SparingHandler()
    handler.setFormatter(JsonLines(redactor(config)))
    os.register_at_fork(after_in_child=handler.forget)
    level = logging.getLevelNamesMapping()[config.log_level.upper()]
    # Libraries' debugging lines show what they send and receive, so the setting does not reach them.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.getLogger("hudserver").setLevel(level)
    logging.captureWarnings(True)
    sys.excepthook = lambda _type, error, _traceback: _log_uncaught(error)
    threading.excepthook = lambda failed: _log_uncaught(failed.exc_value)


def _log_uncaught(error: BaseException | None) -> None:
    logging.getLogger(__name__).error("An error was not handled", exc_info=error)


class JsonLines(logging.Formatter):
    def __init__(self, redact: Callable[[str], str]) -> None:
        super().__init__()
        self._redact = redact

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": self._redact(_message(record))[:MESSAGE_CHARACTERS],
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["error"] = described(record.exc_info[1])
        return json.dumps(line, default=lambda _: HIDDEN)


def _message(record: logging.LogRecord) -> str:
    """A library's wording is kept, without the addresses and other text that it fills in."""
    if record.name.partition(".")[0] == "hudserver":
        return record.getMessage()
    if not isinstance(record.msg, str):
        return type(record.msg).__name__
    if record.msg.startswith(_INVALID_REQUEST):
        return f"{_INVALID_REQUEST}: {type(sys.exception()).__name__}"
    if not record.args or not isinstance(record.args, tuple):
        return record.msg
    return record.msg % tuple(
        each if isinstance(each, int | float) or _SIGNAL_NAME.fullmatch(str(each)) else HIDDEN
        for each in record.args
    )


class SparingHandler(logging.StreamHandler):  # type: ignore[type-arg]
    """Writes the first few lines of each kind in a window, and at its end how many more there were."""

    def __init__(self, window_seconds: float = WINDOW_SECONDS) -> None:
        super().__init__()
        self._window_seconds = window_seconds
        self.forget()

    def forget(self) -> None:
        self._seen: Counter[_Kind] = Counter()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno > logging.DEBUG:
            if not self._seen:
                window = threading.Timer(self._window_seconds, self._end_window)
                window.daemon = True
                window.start()
            kind = _kind(record)
            if kind not in self._seen and len(self._seen) >= MOST_KINDS:
                kind = (record.levelno, __name__, "Messages of other kinds", ())
            self._seen[kind] += 1
            if self._seen[kind] > LINES_PER_WINDOW:
                return
        super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        """The standard report of a line that could not be written would print its arguments."""
        place = f"{record.filename}:{record.lineno}"
        self._write(logging.ERROR, __name__, f"The log line at {place} could not be written", {})

    def close(self) -> None:
        self._end_window()
        super().close()

    def _end_window(self) -> None:
        assert self.lock
        with self.lock:
            seen = self._seen
            self.forget()
            for (level, name, message, fields), count in seen.items():
                if count > LINES_PER_WINDOW:
                    self._write(level, name, message, {**dict(fields), "left_out": count - LINES_PER_WINDOW})

    def _write(self, level: int, name: str, message: str, fields: dict[str, Any]) -> None:
        record = logging.LogRecord(name, level, "", 0, message, None, None)
        record.fields = fields
        # With the stream closed or full, there is nowhere to say so.
        with suppress(OSError, ValueError):
            self.stream.write(self.format(record) + "\n")
            self.flush()


def _kind(record: logging.LogRecord) -> _Kind:
    fields = getattr(record, "fields", {})
    telling = [(name, fields[name]) for name in _KIND_FIELDS if name in fields]
    if record.exc_info and record.exc_info[0]:
        telling.append(("cause", record.exc_info[0].__name__))
    try:
        message = _message(record)
    except (TypeError, ValueError):
        message = "A log line could not be written"
    return record.levelno, record.name, message, tuple(telling)
