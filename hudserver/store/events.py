"""What an event holds, and which log and topics it is filed under."""

from typing import Any, Literal

import msgspec

from hudserver.store.documents import NewerFormat

Visibility = Literal["public", "private", "staff"]

FORMAT = 1
LEDGER = "ledger"
ROLLS = "rolls"
ALL = "all"


# These are stored as arrays, to keep a roll small: a new field goes last and has a default.
class Change(msgspec.Struct, array_like=True, frozen=True):
    character: str
    field: str
    delta: int


class Edit(msgspec.Struct, array_like=True, frozen=True):
    """A change to something that is not a number: one entry of a character's items, traits and so on."""

    character: str
    part: str
    key: str
    before: Any
    after: Any


class TestRecord(msgspec.Struct, array_like=True, frozen=True, omit_defaults=True):
    name: str
    die: int
    target: int
    success: bool
    critical: bool
    total: int | None = None


class Event(msgspec.Struct, array_like=True, omit_defaults=True):
    receipt: str
    kind: str
    time: int
    actor: str | None
    text: str
    visibility: Visibility
    characters: list[str] = []
    dice: list[tuple[int, int]] = []  # (sides, face), in the order rolled
    test: TestRecord | None = None
    reason: str = ""
    changes: list[Change] = []
    edits: list[Edit] = []
    facts: dict[str, Any] = {}
    # Whether staff powers were used. It is noted only where another player's character is concerned.
    by_staff: bool = False

    @property
    def log(self) -> str:
        """A roll that changed nothing expires. Everything else is kept for good."""
        return ROLLS if self.dice and not self.changes and not self.edits else LEDGER

    def topics(self) -> list[str]:
        topics = [ALL, *(character_topic(character) for character in self.characters)]
        if self.actor:
            public_roll = bool(self.dice) and self.visibility == "public"
            topics.append(rolled_topic(self.actor) if public_roll else acted_topic(self.actor))
        if (topic := kind_topic(self.log, self.kind)) != ALL:
            topics.append(topic)
        return topics


def character_topic(character: str) -> str:
    return f"character:{character}"


def rolled_topic(avatar: str) -> str:
    """An avatar's public rolls."""
    return f"rolled:{avatar}"


def acted_topic(avatar: str) -> str:
    """Everything else that an avatar did."""
    return f"acted:{avatar}"


def kind_topic(log: str, kind: str) -> str:
    # Nearly every entry of the roll log is of this kind, so a list of their own would only cost memory.
    return ALL if log == ROLLS and kind == "roll" else f"kind:{kind}"


_decoder = msgspec.msgpack.Decoder(Event)


def encode_event(event: Event) -> bytes:
    return bytes([FORMAT]) + msgspec.msgpack.encode(event)


def decode_event(stored: bytes) -> Event:
    if stored[0] > FORMAT:
        raise NewerFormat("event", stored[0], FORMAT)
    return _decoder.decode(stored[1:])
