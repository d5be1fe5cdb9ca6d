"""Keeping a GM who plays from refereeing their own fight."""

from collections.abc import Sequence

from hudserver.errors import Forbidden
from hudserver.rules.sheet import Sheet
from hudserver.services.combat.scenes import scene_of
from hudserver.services.game import Game


def require_neutral(game: Game, sheet: Sheet) -> None:
    """Staff powers do not reach into a fight that one of the actor's own characters is in."""
    scene = scene_of(game, sheet)
    fighters = scene.fight.fighters if scene and scene.fight else {}
    interested = sheet.id in fighters and any(game.owns(game.sheet(each)) for each in fighters)
    if interested and not game.settings.staff_favour_self:
        raise Forbidden(f"You have a character in {sheet.name}'s fight. Ask another GM.")


def require_apart(game: Game, sheets: Sequence[Sheet]) -> None:
    """Nobody plays both an NPC and a character of their own that it fights or deals with."""
    for npc in (each for each in sheets if each.avatar is None):
        player = game.player_of(npc)
        for own in sheets:
            if player and own.avatar == player and not game.settings.staff_favour_self:
                raise Forbidden(
                    f"{own.name} is the own character of the GM who plays {npc.name}. Ask another GM to play it."
                )
