"""Handing an avatar the messages that have waited for it, less those that it has heard said."""

from collections.abc import Mapping

from hudserver.services import asking, blocks, offers
from hudserver.services.earshot import Place, Said, Volume
from hudserver.services.game import Game
from hudserver.services.notices import Notice, decode_notice
from hudserver.services.sheets.appearance import is_away
from hudserver.text import without_quotations

MOST_AT_ONCE = 20
# With more than this from players, a notice from staff might not be in the first reply.
_CROWDED_BYTES = 600


def collect(game: Game) -> tuple[list[Notice], bool]:
    """The next notices, and whether more wait.

    They come oldest first, except that in a crowded inbox those from staff go ahead, and then those for staff.
    Those for staff stay until a paired HUD asks, and those from players while the avatar is away.
    """
    waiting = [(stored, decode_notice(stored)) for stored in game.tx.inbox(game.me.key)]
    readable = [
        (stored, notice)
        for stored, notice in waiting
        if game.role >= notice.least_role and game.now >= notice.held_until
    ]
    if any(notice.sender for _, notice in readable):
        readable = _screened(game, readable)
        if len(readable) > MOST_AT_ONCE or _players_bytes(readable) > _CROWDED_BYTES:
            readable.sort(key=lambda each: _rank(each[1]))
    for stored, _ in readable[:MOST_AT_ONCE]:
        game.tx.take(game.me.key, stored)
    return [notice for _, notice in readable[:MOST_AT_ONCE]], len(readable) > MOST_AT_ONCE


def _players_bytes(waiting: list[tuple[bytes, Notice]]) -> int:
    return sum(len(notice.text.encode()) for _, notice in waiting if notice.sender)


def _rank(notice: Notice) -> int:
    return 0 if not notice.sender else 1 if notice.least_role else 2


def _screened(game: Game, waiting: list[tuple[bytes, Notice]]) -> list[tuple[bytes, Notice]]:
    """A sender may have been blocked since the notice was posted."""
    blocked, away = blocks.blocked_by(game, game.me.key), is_away(game, game.me.key)
    kept = []
    for stored, notice in waiting:
        if notice.sender in blocked:
            if not notice.essential:
                game.tx.take(game.me.key, stored)
                continue
            notice.text = without_quotations(notice.text)
        if not (away and _can_wait(game, notice)):
            kept.append((stored, notice))
    return kept


def _can_wait(game: Game, notice: Notice) -> bool:
    """One who forgets to come back from “afk”, and makes an offer, must still hear the answer."""
    if not notice.sender or notice.essential:
        return False
    asked = asking.between(game, game.me.key, notice.sender).latest
    return not any(0 <= notice.time - time <= offers.LIFETIME_SECONDS for time, _ in asked)


def spare_listeners(game: Game, lines: Mapping[str, str], volume: Volume, place: Place | None) -> None:
    """Keeps what this action says aloud, given by receipt, from reaching anyone a second time."""
    for avatar, notice in game.notices:
        if not notice.receipt or notice.text != lines.get(notice.receipt):
            continue
        if avatar == game.actor.avatar or (volume != "whisper" and avatar in (game.known_near or ())):
            notice.text = ""
        elif place:
            notice.said = Said(place, volume)
