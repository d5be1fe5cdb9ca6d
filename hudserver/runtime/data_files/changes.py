"""Reading a file of changes: Redis's commands, with those of one commit between MULTI and EXEC."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from mmap import ACCESS_READ, mmap
from pathlib import Path

from hudserver.errors import HudError
from hudserver.runtime.data_files.layout import size_of
from hudserver.store.events import LEDGER, ROLLS, Event, decode_event

_COMMAND = re.compile(rb"\*([1-9]\d{0,8})\r\n(?=\$\d{1,2}\r\n[A-Za-z]+\r\n)")
_ARGUMENT = re.compile(rb"\$(\d{1,10})\r\n")
_TIMESTAMP = re.compile(rb"#TS:\d+\r\n")
# What is left where a write stopped: between two arguments, in a length, or in a command's name.
_CUT_LENGTH = re.compile(rb"(\$\d*\r?)?\Z")
_CUT_OPENING = re.compile(rb"(\*\d*(\r(\n(\$\d*(\r(\n[A-Za-z]*\r?)?)?)?)?)?)?\Z")
_LOGS = tuple(f"}}:{log}".encode() for log in (LEDGER, ROLLS))

Content = bytes | mmap


@dataclass
class Stretch:
    """Whole changes, each a commit or a lone command, with the first and last of their events as stored."""

    changes: int = 0
    events: int = 0
    first: bytes = b""
    last: bytes = b""

    def add(self, other: "Stretch") -> None:
        self.changes += other.changes
        self.events += other.events
        self.first, self.last = self.first or other.first, other.last or self.last


@dataclass
class Reading:
    """`kept` ends at byte `end`. `stop` is the byte at which reading could not go on.

    `cut` says that all was well until the file ran out.
    """

    kept: Stretch
    end: int
    stop: int
    cut: bool


class _Unreadable(Exception):
    def __init__(self, *, cut: bool) -> None:
        self.cut = cut


@contextmanager
def content_of(path: Path) -> Iterator[Content]:
    if not size_of(path):
        yield b""
        return
    with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
        yield content


def event_in(stored: bytes) -> Event | None:
    with suppress(HudError, ValueError, IndexError):
        return decode_event(stored)
    return None


def read(content: Content, start: int) -> Reading:
    """The whole changes from `start` up to the first thing that is wrong."""
    kept, pending, in_commit = Stretch(), Stretch(changes=1), False
    end = position = start
    while position < len(content):
        try:
            command, after = _command(content, position)
        except _Unreadable as unreadable:
            return Reading(kept, end, position, unreadable.cut)
        name = command[0].upper() if command else b""
        if name == b"MULTI" and in_commit:
            return Reading(kept, end, position, cut=False)
        position, in_commit = after, name == b"MULTI" or (in_commit and name != b"EXEC")
        if name == b"HSET" and len(command) > 3 and command[1].endswith(_LOGS):
            pending.add(Stretch(0, len(command) // 2 - 1, command[3], command[-1]))
        if not in_commit:
            if name not in (b"", b"SELECT"):
                kept.add(pending)
            pending, end = Stretch(changes=1), position
    return Reading(kept, end, position, cut=True)


def readable_from(content: Content, start: int) -> Stretch:
    """All that can still be read from `start` on, passing over whatever cannot."""
    found = Stretch()
    while opening := _COMMAND.search(content, start):
        reading = read(content, opening.start())
        found.add(reading.kept)
        start = max(reading.stop, opening.end())
    return found


def _command(content: Content, position: int) -> tuple[list[bytes], int]:
    """Its words and where it ends. A timestamp, which Redis can be set to write, has no words."""
    if not (opening := _COMMAND.match(content, position)):
        if stamp := _TIMESTAMP.match(content, position):
            return [], stamp.end()
        raise _Unreadable(cut=bool(_CUT_OPENING.match(content, position)))
    words, position = [], opening.end()
    for _ in range(int(opening[1])):
        if not (length := _ARGUMENT.match(content, position)):
            raise _Unreadable(cut=bool(_CUT_LENGTH.match(content, position)))
        past = length.end() + int(length[1])
        if content[past : past + 2] != b"\r\n":
            raise _Unreadable(cut=past + 2 > len(content))
        words.append(content[length.end() : past])
        position = past + 2
    return words, position
