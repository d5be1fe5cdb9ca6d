"""A GM acting as a character that has no avatar."""

from hudserver.errors import Refusal
from hudserver.rules.sheet import Sheet
from hudserver.services import hooks
from hudserver.services.actor import Role
from hudserver.services.documents import NPC_PLAYER
from hudserver.services.game import Game


def play(game: Game, sheet: Sheet) -> None:
    """Makes the NPC this action's own character, and the actor the GM whom its prompts reach."""
    take_up(game, sheet)
    game.npc = sheet.id
    game.play_under(None)
    hooks.follow_own_rules(game)


def require_npc(game: Game, sheet: Sheet) -> None:
    game.require(Role.GM)
    if sheet.avatar:
        raise Refusal(f"{sheet.name} is a player's character, not an NPC.")
    if sheet.character.status != "active":
        raise Refusal(f"{sheet.name} is {'dead' if sheet.character.status == 'dead' else 'out of play'}.")


def take_up(game: Game, sheet: Sheet) -> None:
    require_npc(game, sheet)
    game.require_neutral(sheet)
    take_over(game, sheet)


def take_over(game: Game, sheet: Sheet) -> None:
    earlier = game.tx.get(NPC_PLAYER, sheet.id)
    if game.actor.avatar and earlier != game.actor.avatar:
        game.tx.put(NPC_PLAYER, sheet.id, game.actor.avatar)
        if earlier:
            for hand_over in hooks.on_npc_taken_over:
                hand_over(game, sheet, earlier)
            game.notify(earlier, f"{game.actor_name} now plays {sheet.name}.", least=Role.GM)
