"""The checks that come before a GM acts on a character, and before two characters deal with each other."""

from collections.abc import Sequence

from hudserver.errors import Forbidden, Refusal
from hudserver.rules.sheet import Sheet, is_living
from hudserver.services import hooks
from hudserver.services.actor import Role
from hudserver.services.game import Game


def require_gm_over(game: Game, sheet: Sheet) -> None:
    """Checks for a staff power over one character. One that awaits approval is allowed, so GMs can correct it."""
    game.require(Role.GM)
    game.require_impartial(sheet)
    if not is_living(sheet):
        raise Refusal(f"{sheet.name} is {sheet.character.status}.")


def require_apart(game: Game, sheets: Sequence[Sheet]) -> None:
    """Nobody plays both an NPC and a character of their own that it fights or deals with."""
    for npc in (each for each in sheets if each.avatar is None):
        player = game.player_of(npc)
        for own in sheets:
            if player and own.avatar == player and not game.settings.staff_favour_self:
                raise Forbidden(
                    f"The GM who plays {npc.name} has {own.name} as their own character. "
                    "Ask another GM to play it."
                )


def signature(game: Game) -> dict[str, str]:
    """Facts that name a giver who has no avatar to be known by: the operator, or an API token."""
    return {} if game.actor.avatar else {"giver": game.actor_name}


def require_giveable(game: Game, key: str) -> None:
    """Refuses to set or grant a value that has a cap on GMs' awards, because this way of giving is not counted."""
    for check in hooks.before_uncounted_gift:
        check(game, key)
