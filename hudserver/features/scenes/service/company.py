"""Whose company a member of a scene has chosen. Nobody else can come at them without a challenge."""

from hudserver.features.scenes.service.scenes import Scene
from hudserver.rules.sheet import Sheet
from hudserver.services import blocks
from hudserver.services.game import Game


def has_accepted(game: Game, scene: Scene, sheet: Sheet, attacker: Sheet) -> bool:
    """Whether a member joined while the attacker was there, or invited them. An NPC has no player to ask.

    Where that is a risk, both come with a warning. So nobody can walk in on others, and then attack them.
    """
    if sheet.avatar is None:
        return True
    member, other = scene.members[sheet.id], scene.members[attacker.id]
    chose = (member.warned and member.arrival > other.arrival) or other.invited_by == sheet.id
    return chose and not blocks.has_blocked(game, sheet, attacker)
