"""Checking every character against the events that made it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from hudserver.services.actor import Actor, Role
from hudserver.services.differences import IDENTITY, TABLES, differences, snapshot
from hudserver.services.documents import CHARACTER, ROSTER, member_id
from hudserver.services.redaction import is_erased
from hudserver.services.server import Server
from hudserver.store.events import LEDGER, character_topic, decode_event
from hudserver.store.keys import Keys
from hudserver.store.ledger import with_ledger
from hudserver.store.store import Store
from hudserver.store.transaction import Transaction
from hudserver.store.walking import names_under

_DAMAGED = (msgspec.MsgspecError, ValueError)


@dataclass(frozen=True)
class Mismatch:
    character: str
    name: str
    problem: str


@dataclass
class Audit:
    """Iterate over it for the mismatches. The counts rise as it goes."""

    store: Store
    keys: Keys
    characters: int = field(default=0, init=False)
    entries: int = field(default=0, init=False)

    def __iter__(self) -> Iterator[Mismatch]:
        for character_id in sorted(set(self._character_ids())):
            self.characters += 1
            yield from self._check(character_id)

    def _character_ids(self) -> Iterator[str]:
        """From the sheets, the ledgers and the roster, so that any one of them shows up the loss of the others."""
        for prefix in (self.keys.document(CHARACTER.name, ""), self.keys.topic(LEDGER, character_topic(""))):
            yield from names_under(self.store, prefix)
        for members in Transaction(self.store, self.keys.community).member_pages(ROSTER):
            yield from map(member_id, members)

    def _check(self, character_id: str) -> Iterator[Mismatch]:
        stored, entries = with_ledger(self.store, self.keys, CHARACTER.name, character_id)
        try:
            character = CHARACTER.decode(stored)
        except _DAMAGED:
            yield Mismatch(character_id, "", f"its sheet is {'damaged' if stored else 'missing'}")
            return
        sums: Counter[str] = Counter()
        replayed: dict[str, Any] = {"values": sums} | {part: {} for part in TABLES}
        for receipt, body in entries:
            self.entries += 1
            try:
                event = decode_event(body) if body else None
            except _DAMAGED:
                event = None
            if event is None:
                yield Mismatch(
                    character_id, character.name, f"event {receipt} is {'damaged' if body else 'missing'}"
                )
                continue
            for change in event.changes:
                if change.character == character_id:
                    sums[change.field] += change.delta
            for edit in event.edits:
                if edit.character == character_id:
                    table = replayed if edit.part == IDENTITY else replayed[edit.part]
                    table[edit.key] = edit.after
                    if edit.after is None:
                        del table[edit.key]
        changes, edits = differences(character_id, replayed, snapshot(character))
        for change in changes:
            total = sums[change.field]
            problem = f"{change.field} is {total + change.delta:,}, but its events add up to {total:,}"
            yield Mismatch(character_id, character.name, problem)
        for edit in edits:
            # Erasing takes the other parts out of a character and its events in separate steps.
            if edit.part == "items" or not is_erased(character):
                problem = f"{edit.part}.{edit.key} is {_shown(edit.after)}, but its events give {_shown(edit.before)}"
                yield Mismatch(character_id, character.name, problem)


def begin(server: Server, community: str, actor: Actor) -> Audit:
    server.run(community, actor, lambda game: game.require(Role.ADMIN))
    return Audit(server.store, Keys(community))


def _shown(entry: object) -> str:
    return "nothing" if entry is None else msgspec.json.encode(entry).decode()
