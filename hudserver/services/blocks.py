"""Whom each avatar has blocked, and what still reaches it from them.

`posting`, `inbox`, `offers` and `history` apply this to whatever passes through them, so a command needs no check.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hudserver.services import personal_data
from hudserver.services.event_kinds import kind_of
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.text import without_quotations

if TYPE_CHECKING:
    from hudserver.rules.sheet import Sheet
    from hudserver.services.game import Game
    from hudserver.services.redaction import Redactor


def _scrub(game: Game, avatar: str, redactor: Redactor) -> None:
    keep(game, avatar, [each for each in blocked_by(game, avatar) if each != redactor.traces.avatar])


# By avatar: the keys of those that it has blocked, oldest first.
BLOCKS = personal_data.owned(Kind("blocks", list[str]), "avatar", exported_as="blocked", scrub=_scrub)


def blocked_by(game: Game, avatar: str) -> Sequence[str]:
    return game.tx.get(BLOCKS, avatar) or ()


def keep(game: Game, avatar: str, blocked: list[str]) -> None:
    if blocked:
        game.tx.put(BLOCKS, avatar, blocked)
    else:
        game.tx.delete(BLOCKS, avatar)


def acting_player(game: Game) -> str:
    """The avatar that is acting as a player. It is empty for staff who use their powers, and for the API."""
    return "" if game.used_staff_powers else game.actor.avatar or ""


def shuts_out(game: Game, avatar: str | None) -> bool:
    """Whether an avatar has blocked the player who is acting."""
    player = acting_player(game)
    return bool(avatar and player) and player in blocked_by(game, avatar or "")


def has_blocked(game: Game, sheet: Sheet, other: Sheet) -> bool:
    """Whether one character's player has blocked the other's. An NPC neither blocks nor is blocked."""
    return bool(sheet.avatar and other.avatar in blocked_by(game, sheet.avatar))


def must_be_known(event: Event, characters: Collection[str]) -> bool:
    """Whether their player needs it even from a blocked avatar: it is part of a fight, or costs them something."""
    lost = any(each.character in characters and each.delta < 0 for each in event.changes)
    return lost or kind_of(event).in_fights


def as_shown(game: Game, event: Event) -> Event | None:
    """An event as it stands in the acting avatar's own history, or None if it is left out."""
    if event.by_staff or not game.actor.avatar or event.actor not in blocked_by(game, game.me.key):
        return event
    if must_be_known(event, game.me.characters):
        return replace(event, text=without_quotations(event.text), reason="")
    return None
