"""Bringing stored rolls under a new `roll_days`, which is too much work for the commit that changes it.

That commit notes the work in the community's record. The note stays until the work is done, so if Redis or
the process fails on the way, a later request does it again.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from hudserver.errors import StoreAway
from hudserver.services.actor import Role
from hudserver.services.documents import RetentionWork
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.store.events import ALL, ROLLS
from hudserver.store.retention import retime_rolls

_SECONDS_TO_FINISH = 60


def note(game: Game, new_days: int) -> None:
    """Rolls that had expired under a shorter time do not come back under a longer one."""
    pending = game.community.retiming = game.community.retiming or RetentionWork(0)
    pending.oldest = max(pending.oldest, game.now - min(new_days, game.settings.roll_days) * DAY_SECONDS)


def rolls_lost(game: Game, new_days: int) -> int:
    """How many stored rolls would be deleted at once if they were kept for this long."""
    game.require(Role.ADMIN)
    if new_days >= game.settings.roll_days:
        return 0
    return game.log.count(ROLLS, ALL, 0, game.now - new_days * DAY_SECONDS - 1)


def is_due(game: Game) -> bool:
    pending = game.community.retiming
    return pending is not None and pending.due <= game.now


def carry_out(run: Callable[[Callable[[Game], Any]], Any]) -> None:
    """Runs after a request has been committed, so a failure here must not make that request fail."""
    with suppress(StoreAway):
        if game := run(_take):
            oldest, days = _wanted(game)
            retime_rolls(game.tx.store, game.tx.keys, game.now, oldest, days * DAY_SECONDS)
            run(partial(_finish, done=(oldest, days)))


def _take(game: Game) -> Game | None:
    """Keeps other requests from doing the same work meanwhile."""
    if not is_due(game):
        return None
    game.community.retiming = RetentionWork(_wanted(game)[0], game.now + _SECONDS_TO_FINISH)
    return game


def _wanted(game: Game) -> tuple[int, int]:
    return (game.community.retiming or RetentionWork(0)).oldest, game.settings.roll_days


def _finish(game: Game, done: tuple[int, int]) -> None:
    """If the setting has changed again meanwhile, the work is due at once."""
    wanted = _wanted(game)
    game.community.retiming = None if wanted == done else RetentionWork(wanted[0])
