"""One action's reads and writes, committed together or not at all."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import msgspec

from hudserver.errors import HudError, NotFound, StoreAway
from hudserver.store.documents import VERSION_BYTES, Kind, versioned
from hudserver.store.events import LEDGER, ROLLS, Event, encode_event
from hudserver.store.keys import Keys
from hudserver.store.store import Argument, Script, Store

T = TypeVar("T")

_COMMIT = Script("commit.lua")
_UNOPENED: Any = object()


class Conflict(HudError):
    """Something that the action read has changed. It is run again. `args` are the keys of what changed."""


class Resent(HudError):
    """This request id was answered before."""

    def __init__(self, stored: bytes) -> None:
        self.stored = stored


class Throttled(HudError):
    def __init__(self, wait_seconds: int) -> None:
        self.wait_seconds = wait_seconds


class BeingRestored(StoreAway):
    def __init__(self, community: str) -> None:
        super().__init__(
            f"The community {community} is being restored. If its restore or import was cut short, run that again."
        )


class StoredReply(msgspec.Struct, frozen=True):
    avatar: str
    request_id: str
    content: bytes
    rate_limit: int


class Transaction:
    """Change a document that `get` gave you and the commit saves it; there is no call to forget."""

    def __init__(self, store: Store, community: str) -> None:
        self.store = store
        self.keys = Keys(community)
        self.reply: StoredReply | None = None
        self.events: list[Event] = []
        self._roll_seconds = 0
        self._seen: dict[str, bytes] = {}
        self._open: dict[tuple[Kind[Any], str], Any] = {}
        self._writes: list[tuple[str, str, tuple[Argument, ...]]] = []
        self._lasting: dict[tuple[Kind[Any], str], Any] = {}

    def get(self, kind: Kind[T], document_id: str) -> T | None:
        document: T | None = self._open.get((kind, document_id), _UNOPENED)
        if document is _UNOPENED:
            key = self.keys.document(kind.name, document_id)
            if (stored := self._seen.get(key)) is None:
                stored = self._seen[key] = self.store.read(key)
            document = self._open[kind, document_id] = kind.decode(stored) if stored else None
        return document

    def need(self, kind: Kind[T], document_id: str) -> T:
        document = self.get(kind, document_id)
        if document is None:
            raise NotFound(f"There is no such {kind.name}.")
        return document

    def put(self, kind: Kind[T], document_id: str, document: T) -> T:
        self.get(kind, document_id)
        self._open[kind, document_id] = document
        return document

    def put_even_if_refused(self, kind: Kind[T], document_id: str, document: T) -> None:
        """A `put` that outlasts `discard`, for counting refusals."""
        self._lasting[kind, document_id] = self.put(kind, document_id, document)

    def add(self, kind: Kind[T], fresh_id: str, document: T) -> T:
        """`put` under an id just made up, with no read: the commit still checks that it is free."""
        self._seen.setdefault(self.keys.document(kind.name, fresh_id), b"")
        return self.put(kind, fresh_id, document)

    def delete(self, kind: Kind[T], document_id: str) -> None:
        self.get(kind, document_id)
        self._open[kind, document_id] = None

    def browse(self, kind: Kind[T], ids: Sequence[str]) -> list[T]:
        """Current copies of those that exist, for listing. They are neither checked nor saved."""
        if not ids:
            return []
        found = self.store.call("MGET", *(self.keys.document(kind.name, each) for each in ids))
        return [kind.decode(stored) for stored in found if stored]

    def browse_by_id(self, kind: Kind[T], ids: Sequence[str]) -> dict[str, T]:
        """As `browse`, for documents that do not hold their own id."""
        if not ids:
            return {}
        found = self.store.call("MGET", *(self.keys.document(kind.name, each) for each in ids))
        return {each: kind.decode(stored) for each, stored in zip(ids, found, strict=True) if stored}

    def members(self, index: str, *, prefix: str = "", after: str = "", limit: int = 200) -> list[str]:
        """An index's members in order, as last committed."""
        start = b"(" + after.encode() if after else b"[" + prefix.encode()
        end = b"(" + prefix.encode() + b"\xff"
        found = self.store.call("ZRANGEBYLEX", self.keys.index(index), start, end, "LIMIT", 0, limit)
        return [member.decode() for member in found]

    def member_pages(self, index: str, *, prefix: str = "", size: int = 200) -> Iterator[list[str]]:
        """All of an index's members, a page at a time."""
        after = ""
        while members := self.members(index, prefix=prefix, after=after, limit=size):
            yield members
            after = members[-1]

    def index(self, index: str, member: str) -> None:
        """For a document that was stored before its kind had this index. Commits see to all others."""
        self._writes.append(("index", self.keys.index(index), (member,)))

    def count(self, index: str) -> int:
        return int(self.store.call("ZCARD", self.keys.index(index)))

    def append(self, event: Event, roll_seconds: int) -> None:
        self.events.append(event)
        self._roll_seconds = roll_seconds

    def tally(self, name: str, field: str, amount: int = 1) -> None:
        """Adds to a running count without reading it, so that busy counts cause no conflicts."""
        self._writes.append(("tally", self.keys.tally(name), (field, amount)))

    def tallies(self, name: str) -> dict[str, int]:
        found = self.store.call("HGETALL", self.keys.tally(name))
        return {field.decode(): int(amount) for field, amount in found.items()}

    def post(self, avatar: str, message: bytes) -> None:
        self._writes.append(("post", self.keys.inbox(avatar), (message,)))

    def inbox(self, avatar: str) -> list[bytes]:
        messages: list[bytes] = self.store.call("LRANGE", self.keys.inbox(avatar), 0, -1)
        return messages

    def take(self, avatar: str, message: bytes) -> None:
        self._writes.append(("take", self.keys.inbox(avatar), (message,)))

    def earlier_reply(self, avatar: str, request_id: str) -> bytes | None:
        stored: bytes | None = self.store.call("GET", self.keys.reply(avatar, request_id))
        return stored

    def changed_kinds(self) -> set[str]:
        return {kind.name for _, kind, _, _ in self._changed()}

    def discard(self) -> None:
        """Forgets every write. The reads are still checked, so a refusal never rests on an old copy."""
        self._open = dict(self._lasting)
        self._writes.clear()
        self.events.clear()
        self.reply = None

    def commit(self) -> None:
        names = [self.keys.watch()]
        arguments: list[Argument] = [b""]
        if reply := self.reply:
            names += [self.keys.reply(reply.avatar, reply.request_id), self.keys.rate(reply.avatar)]
            arguments = [reply.content, reply.rate_limit]
        names += self._seen
        arguments += [len(self._seen), *[stored[:VERSION_BYTES] for stored in self._seen.values()]]
        self._pack_events(names, arguments)
        saved = self._pack_writes(names, arguments)

        outcome, *details = self.store.run(_COMMIT, names, arguments)
        if outcome == b"resent":
            raise Resent(details[0])
        if outcome == b"throttled":
            raise Throttled(max(1, -(-details[0] // 1000)))
        if outcome == b"restoring":
            raise BeingRestored(self.keys.community)
        if outcome == b"stale":
            for key, stored in zip(details[::2], details[1::2], strict=True):
                self.store.remember(key.decode(), stored)
            raise Conflict(*(key.decode() for key in details[::2]))
        # What has just changed may change next in another process. Reading it afresh costs less than
        # running an action twice.
        for key in saved:
            self.store.forget(key)

    def _changed(self) -> list[tuple[str, Kind[Any], Any, bytes]]:
        changed = []
        for (kind, document_id), document in self._open.items():
            key = self.keys.document(kind.name, document_id)
            body = b"" if document is None else kind.encode(document)
            if body != self._seen[key][VERSION_BYTES:]:
                changed.append((key, kind, document, body))
        return changed

    def _pack_events(self, names: list[str], arguments: list[Argument]) -> None:
        arguments.append(len(self.events))
        if not self.events:
            return
        names += [self.keys.events(LEDGER), self.keys.events(ROLLS), self.keys.sequence()]
        arguments += [self.events[0].time, self._roll_seconds, *(event.receipt for event in self.events)]
        for event in self.events:
            log, topics = event.log, event.topics()
            arguments += [log, encode_event(event), len(topics)]
            names += [self.keys.topic(log, topic) for topic in topics]

    def _pack_writes(self, names: list[str], arguments: list[Argument]) -> list[str]:
        writes = list(self._writes)
        saved = []
        for key, kind, document, body in self._changed():
            saved.append(key)
            stored = versioned(body) if body else b""
            if not stored:
                writes.append(("drop", key, ()))
            elif kind.ttl_seconds:
                writes.append(("lease", key, (stored, kind.ttl_seconds + kind.extra_seconds(document))))
            else:
                writes.append(("put", key, (stored,)))
            before = set(kind.indexes(kind.decode(self._seen[key]))) if self._seen[key] else set()
            after = set(kind.indexes(document)) if stored else set()
            writes += [("unindex", self.keys.index(index), (member,)) for index, member in before - after]
            writes += [("index", self.keys.index(index), (member,)) for index, member in after - before]
        for write, key, rest in writes:
            names.append(key)
            arguments += [write, *rest]
        return saved
