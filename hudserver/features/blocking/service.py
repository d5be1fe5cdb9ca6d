"""Blocking and unblocking. Neither is an event, so that nobody else can look up who has blocked whom."""

from hudserver.errors import Refusal
from hudserver.services import blocks, hooks, offers
from hudserver.services.documents import Avatar
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.store.events import Event

MOST_BLOCKS = 200


def listed(game: Game) -> list[Avatar]:
    """The latest first."""
    return [game.avatar(key) for key in reversed(blocks.blocked_by(game, game.me.key))]


def block(game: Game, avatar: Avatar) -> tuple[list[Offer], list[Event]]:
    """Gives the offers between the two that this has closed, and the events that end their agreements."""
    if avatar.key == game.me.key:
        raise Refusal("You cannot block yourself.")
    others = [each for each in blocks.blocked_by(game, game.me.key) if each != avatar.key]
    if len(others) >= MOST_BLOCKS:
        raise Refusal(f"You can block at most {MOST_BLOCKS} avatars. Unblock one first.")
    blocks.keep(game, game.me.key, [*others, avatar.key])
    closed = offers.close_between(game, avatar.key)
    return closed, [event for end in hooks.on_block for event in end(game, avatar)]


def unblock(game: Game, avatar: Avatar) -> None:
    blocked = blocks.blocked_by(game, game.me.key)
    if avatar.key not in blocked:
        raise Refusal(f"You have not blocked {avatar.label}.")
    blocks.keep(game, game.me.key, [each for each in blocked if each != avatar.key])
