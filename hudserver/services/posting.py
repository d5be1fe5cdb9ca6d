"""The one way into another avatar's inbox. It notes which player a message is from, and honours blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hudserver.services import blocks
from hudserver.services.codes import new_code
from hudserver.services.notices import Notice
from hudserver.store.events import Event

if TYPE_CHECKING:
    from hudserver.services.game import Game


def from_actor(game: Game, avatar: str, notice: Notice) -> None:
    if avatar != game.actor.avatar:
        notice.sender = blocks.acting_player(game)
        if not notice.essential and blocks.shuts_out(game, avatar):
            return
    _queue(game, avatar, notice)


def from_server(game: Game, avatar: str | None, text: str, receipt: str) -> None:
    """For what time or the rules have done to a character, whoever's action brought it to light."""
    if avatar:
        _queue(game, avatar, Notice(new_code(), game.now, text, receipt))


def tell_of(game: Game, event: Event) -> None:
    """Tells the other players whose characters an event is about."""
    others: dict[str, list[str]] = {}
    for each in event.characters:
        if (avatar := game.player_of(game.sheet(each))) and avatar != game.actor.avatar:
            others.setdefault(avatar, []).append(each)
    for avatar, characters in others.items():
        event.by_staff = game.used_staff_powers
        if event.visibility == "staff":
            game.nudged.add(avatar)
        else:
            # What staff do gets through anyway, and may concern thousands of characters.
            essential = bool(blocks.acting_player(game)) and blocks.must_be_known(event, characters)
            game.notify(avatar, event.text, receipt=event.receipt, essential=essential)


def _queue(game: Game, avatar: str, notice: Notice) -> None:
    game.notices.append((avatar, notice))
    game.nudged.add(avatar)
