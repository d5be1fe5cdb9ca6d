"""The lines of a backup file. Names are within a community, and a later record overrides an earlier one."""

from typing import Annotated

import msgspec

MAGIC = "hudserver backup"
FORMAT = 1


class Header(msgspec.Struct):
    """The first line. Every later format must keep `file` and `format`, so that it is refused clearly."""

    file: str
    format: int
    created: int
    # Whether this is a whole server, rather than one community's export.
    whole: bool
    operator_digest: str | None = None


class _Record(msgspec.Struct, tag=str.lower, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Section(_Record):
    """What follows belongs to this community."""

    community: str


class Keyed(_Record, kw_only=True):
    name: str
    # Unix time. 0 is never.
    expires_ms: int = 0


class Document(Keyed):
    format: Annotated[int, msgspec.Meta(ge=1, le=999)]
    body: msgspec.Raw

    @property
    def kind(self) -> str:
        return self.name.removeprefix("doc:").partition(":")[0]


class Value(Keyed):
    """A stored reply, the sequence number, or what is known of a log's times."""

    value: bytes


class Gone(Keyed):
    """Deleted while the backup ran."""


class Messages(Keyed):
    messages: list[bytes]


class Index(Keyed):
    members: list[str] = []
    removed: list[str] = []


class Tally(Keyed):
    counts: dict[str, int]


class Topic(Keyed):
    entries: list[str]
    continues: bool = False


class Events(Keyed):
    """By receipt, each as it is stored: a format byte, then MessagePack."""

    events: dict[str, Annotated[bytes, msgspec.Meta(min_length=1)]]


class End(_Record):
    """The last line, with the SHA-256 of all that comes before it."""

    records: int
    sha256: str


Content = Document | Value | Gone | Messages | Index | Tally | Topic | Events
Record = Section | Content
