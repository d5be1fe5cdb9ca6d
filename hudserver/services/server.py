"""Runs a use case as one commit, again and again until nothing that it read has moved."""

import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec

from hudserver.dice.source import Dice
from hudserver.errors import NotFound, StoreAway
from hudserver.services import roll_retention
from hudserver.services.actor import VISITOR, Actor
from hudserver.services.documents import COMMUNITY, COMMUNITY_ID
from hudserver.services.game import PASSIVE_KINDS, Game
from hudserver.store.queues import Place
from hudserver.store.store import Store
from hudserver.store.transaction import Conflict, Transaction

T = TypeVar("T")

COMMUNITY_NAME = re.compile("[a-z0-9][a-z0-9_-]{0,39}")
MOST_TRIES = 80
_TRIES_BEFORE_WAITING = 3


class NoSuchCommunity(NotFound):
    def __init__(self) -> None:
        super().__init__("There is no such community on this server.", field="community")


@dataclass
class Server:
    store: Store
    dice: Dice
    clock: Callable[[], float] = time.time
    public_url: str = "http://127.0.0.1:8000"
    admin_token: str | None = None
    rate_limit: int = 60
    proxies: int = 0
    data_dir: Path | None = None

    def run(
        self, community: str, actor: Actor, use_case: Callable[[Game], T], *, founding: bool = False
    ) -> T:
        """The use case may run several times, so it must have no effect but through its `Game`."""
        if not COMMUNITY_NAME.fullmatch(community):
            raise NoSuchCommunity
        place = None
        try:
            for tries in range(MOST_TRIES):
                game = Game(
                    Transaction(self.store, community), actor, int(self.clock()), self.dice, self.public_url
                )
                try:
                    result = _attempt(game, use_case, founding)
                    break
                except Conflict as conflict:
                    changed = conflict.args
                if tries >= _TRIES_BEFORE_WAITING:
                    time.sleep(random.uniform(0, min(0.002 * tries, 0.05)))
                place = place or Place(self.store)
                place.wait(changed)
            else:
                raise StoreAway("Too many actions are changing the same thing at once.")
        finally:
            if place:
                place.leave()
        if roll_retention.is_due(game):
            roll_retention.carry_out(partial(self.run, community, VISITOR))
        return result


def has_record(game: Game) -> bool:
    """Whether the community exists. A damaged record counts as missing, so that it stops no other community."""
    try:
        return game.tx.get(COMMUNITY, COMMUNITY_ID) is not None
    except (msgspec.MsgspecError, ValueError):
        return False


def _concerns_characters(game: Game) -> bool:
    """Whether the action did something to a character, and so needs `Game.follow_up`.

    Following up loads the rules. Other actions skip it, so that an admin can replace rules that no longer load.
    """
    return any(each.characters and each.kind not in PASSIVE_KINDS for each in game.tx.events)


def _attempt(game: Game, use_case: Callable[[Game], T], founding: bool) -> T:
    try:
        if not founding and not has_record(game):
            raise NoSuchCommunity
        result = use_case(game)
        if not game.follows_up_itself and _concerns_characters(game):
            for event in game.follow_up():
                game.notify(game.actor.avatar, event.text, receipt=event.receipt)
        if not game.handles_suspension:
            game.require_unsuspended()
    except (StoreAway, Conflict):
        raise
    except Exception:
        # The error may come from an out-of-date cached document. An empty commit checks every version that
        # was read, and raises Conflict if one has changed, so that the action runs again.
        game.discard()
        game.commit()
        raise
    game.commit()
    return result
