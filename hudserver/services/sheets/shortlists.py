"""The few characters that are in some state, such as waiting for a GM, found without reading the roster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from hudserver.errors import StoreAway
from hudserver.rules.character import Character
from hudserver.services import personal_data
from hudserver.services.actor import Role
from hudserver.services.documents import CHARACTER, ROSTER, character_indexes, member_id
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.store.events import LEDGER
from hudserver.store.log import EventFilter
from hudserver.store.transaction import Conflict, Transaction

RECHECK_SECONDS = 600
_BATCH = 200

# By a shortlist's name: when it was last made complete.
_CHECKED = personal_data.impersonal(Kind("shortlist_checked", int))


class Shortlist:
    """An index of the characters that `holds` is true of. Declare one in a feature's `service`.

    Every commit keeps it in step, but an earlier version of the server did not. So the roster is read once,
    on first use. Such a version may also have run since, after a rollback, so now and then the characters of
    recent events are looked at again. `events` are the kinds that can put a character on the list.
    """

    def __init__(self, name: str, holds: Callable[[Character], bool], events: Sequence[str]) -> None:
        self._name, self._holds, self._events = name, holds, events
        character_indexes(lambda character: name if holds(character) else None)

    def has_any(self, game: Game) -> bool:
        return any(self._characters(game, at_a_time=1))

    def every(self, game: Game) -> list[Character]:
        """In no order, and for showing only."""
        return list(self._characters(game, _BATCH))

    def _characters(self, game: Game, at_a_time: int) -> Iterator[Character]:
        game.require(Role.GM)
        unindexed = self._complete(game)
        yield from unindexed.values()
        for ids in game.tx.member_pages(self._name, size=at_a_time):
            found = game.tx.browse(CHARACTER, [each for each in ids if each not in unindexed])
            yield from filter(self._holds, found)

    def _complete(self, game: Game) -> dict[str, Character]:
        """Indexes those that may be missing, and gives them by id."""
        checked = next(iter(game.tx.browse(_CHECKED, [self._name])), None)
        if checked is not None and abs(game.now - checked) < RECHECK_SECONDS:
            return {}
        found: dict[str, Character] = {}
        ids = self._candidates(game, checked)
        while batch := list(islice(ids, _BATCH)):
            found |= {each.id: each for each in game.tx.browse(CHARACTER, batch) if self._holds(each)}
        # A commit of its own, since an action that only opens a menu is taken back. If it fails, the next will do.
        tx = Transaction(game.tx.store, game.tx.keys.community)
        for character_id in found:
            tx.index(self._name, character_id)
        tx.put(_CHECKED, self._name, game.now)
        with suppress(Conflict, StoreAway):
            tx.commit()
        return found

    def _candidates(self, game: Game, checked: int | None) -> Iterator[str]:
        if checked is None:
            for members in game.tx.member_pages(ROSTER):
                yield from map(member_id, members)
            return
        for kind in self._events:
            for event in game.log.every(EventFilter(kind=kind, since=min(checked, game.now), logs=(LEDGER,))):
                yield from event.characters
