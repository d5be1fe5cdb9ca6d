"""Keeping a GM who plays from refereeing their own fight."""

from hudserver.errors import Forbidden
from hudserver.features.scenes.service.scenes import scene_of
from hudserver.rules.sheet import Sheet
from hudserver.services import hooks
from hudserver.services.game import Game


@hooks.before_staff_power
def require_neutral(game: Game, sheet: Sheet) -> None:
    """Staff powers do not reach into a fight that one of the actor's own characters is in."""
    scene = scene_of(game, sheet)
    fighters = scene.fight.fighters if scene and scene.fight else {}
    interested = sheet.id in fighters and any(game.owns(game.sheet(each)) for each in fighters)
    if interested and not game.settings.staff_favour_self:
        raise Forbidden(f"You have a character in {sheet.name}'s fight. Ask another GM.")
