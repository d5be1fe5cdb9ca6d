"""Taking an avatar that is being erased out of a scene."""

from functools import partial

from hudserver.features.scenes.rules.fights import FightRules
from hudserver.features.scenes.service import scene_keeping, turns
from hudserver.features.scenes.service.scenes import SCENE
from hudserver.services import personal_data
from hudserver.services.documents import CHARACTER, FIGHT_REVISION
from hudserver.services.game import Game
from hudserver.services.redaction import Redactor
from hudserver.text import quoted


def _leave_scene(game: Game, scene_id: str, redactor: Redactor) -> None:
    """A fight that they were in, or named a side of, is called off, which hands every stake back."""
    traces = redactor.traces
    scene_keeping.conclude_lapsed(game, scene_id)
    scene = game.tx.get(SCENE, scene_id)
    if scene is None:
        return
    renamed = partial(redactor.name_in, scene.id)
    fighters = scene.fight.fighters if scene.fight else {}
    named_a_side = any(
        quoted(each.side) in traces.scene_names.get(scene.id, ()) for each in fighters.values()
    )
    if named_a_side or not fighters.keys().isdisjoint(traces.characters):
        if turns.arena_of(game, scene).rules.find(FightRules):
            turns.end(game, scene, ["One of the fighters has left for good"], cancelled=True)
        scene.fight = None
        game.tx.delete(FIGHT_REVISION, scene.id)
    for character_id in scene.members.keys() & traces.characters:
        del scene.members[character_id]
        game.tx.need(CHARACTER, character_id).scene = None
    if not scene.members:
        game.tx.delete(FIGHT_REVISION, scene.id)
        game.tx.delete(SCENE, scene.id)
    scene.name = renamed(scene.name)
    for member in scene.members.values():
        member.side = member.side and renamed(member.side)


personal_data.shared(SCENE, _leave_scene, first=True)
