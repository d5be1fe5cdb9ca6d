"""Handing an avatar the messages that have waited for it, less those that it has heard said."""

from collections.abc import Mapping

from hudserver.services.earshot import Place, Said, Volume
from hudserver.services.game import Game
from hudserver.services.notices import Notice, decode_notice

MOST_AT_ONCE = 20


def collect(game: Game) -> tuple[list[Notice], bool]:
    """The oldest notices, and whether more wait. Those for staff stay until a paired HUD asks."""
    waiting = [(stored, decode_notice(stored)) for stored in game.tx.inbox(game.me.key)]
    readable = [
        (stored, notice)
        for stored, notice in waiting
        if game.role >= notice.least_role and game.now >= notice.held_until
    ]
    for stored, _ in readable[:MOST_AT_ONCE]:
        game.tx.take(game.me.key, stored)
    return [notice for _, notice in readable[:MOST_AT_ONCE]], len(readable) > MOST_AT_ONCE


def spare_listeners(game: Game, lines: Mapping[str, str], volume: Volume, place: Place | None) -> None:
    """Keeps what this action says aloud, given by receipt, from reaching anyone a second time."""
    for avatar, notice in game.notices:
        if not notice.receipt or notice.text != lines.get(notice.receipt):
            continue
        if avatar == game.actor.avatar or (volume != "whisper" and avatar in (game.known_near or ())):
            notice.text = ""
        elif place:
            notice.said = Said(place, volume)
