"""The only code that edits what has been recorded. Every step can be repeated."""

from collections.abc import Callable, Collection, Iterator

from hudserver.store.documents import VERSION_BYTES
from hudserver.store.events import LEDGER, ROLLS, Event, acted_topic, decode_event, encode_event, rolled_topic
from hudserver.store.keys import Keys
from hudserver.store.store import Script, Store
from hudserver.store.walking import fields_of, names_under

_REPLACE = Script("erasing.lua")


class Eraser:
    def __init__(self, store: Store, community: str) -> None:
        self._store = store
        self._keys = Keys(community)

    def documents(self, kind: str = "") -> Iterator[tuple[str, str, str]]:
        """The kind, id and stored text of every document, or of those of one kind."""
        prefix = self._keys.document(kind, "")
        for name in names_under(self._store, prefix if kind else prefix.removesuffix(":")):
            found, _, document_id = (f"{kind}:{name}" if kind else name).partition(":")
            if stored := self._store.call("GET", self._keys.document(found, document_id)):
                yield found, document_id, stored[VERSION_BYTES:].decode()

    def drop(self, kind: str, document_id: str) -> None:
        """For a document that is in no index."""
        self._store.call("DEL", self._keys.document(kind, document_id))

    def is_passing(self, kind: str, document_id: str) -> bool:
        return bool(self._store.call("TTL", self._keys.document(kind, document_id)) >= 0)

    def rewrite_events(self, clues: Collection[str], rewritten: Callable[[Event], Event]) -> int:
        """Goes through those that hold any of `clues`, and says how many changed."""
        needles, count = [clue.encode() for clue in clues], 0
        for log in (LEDGER, ROLLS):
            key = self._keys.events(log)
            for receipt, stored in fields_of(self._store, key):
                if any(needle in stored for needle in needles):
                    new = encode_event(rewritten(decode_event(stored)))
                    if new != stored:
                        self._store.run(_REPLACE, [key], ["event", stored, new, receipt])
                        count += 1
        return count

    def rewrite_messages(self, rewritten: Callable[[bytes], bytes]) -> None:
        """An empty message is taken out of its inbox."""
        for avatar in names_under(self._store, self._keys.inbox("")):
            key = self._keys.inbox(avatar)
            for stored in self._store.call("LRANGE", key, 0, -1):
                if (new := rewritten(stored)) != stored:
                    self._store.run(_REPLACE, [key], ["message", stored, new])

    def rewrite_replies(self, avatar: str, rewritten: Callable[[str, bytes], bytes]) -> None:
        """Drops the avatar's own. Anyone else's must stay, or a resend would act a second time."""
        for name in names_under(self._store, self._keys.reply("", "").removesuffix(":")):
            sender, _, request_id = name.partition(":")
            key = self._keys.reply(sender, request_id)
            if sender == avatar:
                self._store.call("DEL", key)
            elif (stored := self._store.call("GET", key)) and (new := rewritten(sender, stored)) != stored:
                self._store.run(_REPLACE, [key], ["reply", stored, new])

    def drop_lists(self, avatar: str) -> None:
        keys, topics = self._keys, (rolled_topic(avatar), acted_topic(avatar))
        lists = [keys.topic(log, topic) for log in (LEDGER, ROLLS) for topic in topics]
        self._store.call("DEL", keys.inbox(avatar), keys.rate(avatar), *lists)
