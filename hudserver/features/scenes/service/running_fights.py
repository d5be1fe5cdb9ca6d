"""Fights that go on under earlier rules than the community's."""

from collections.abc import Iterator

from hudserver.features.scenes.service.scenes import SCENE, SCENES
from hudserver.services import hooks
from hudserver.services.documents import CHARACTER, FIGHT_REVISION, RevisionRef
from hudserver.services.game import Game


@hooks.choose_rules
def follow_own(game: Game) -> None:
    """Puts this action under the rules of the fight that the avatar's character is at, if there is one."""
    current = game.community.revision
    if current.number == 1 or game.playing_id is None:
        return
    place = game.tx.need(CHARACTER, game.playing_id).scene
    begun_under = game.tx.get(FIGHT_REVISION, place) if place else None
    if place and begun_under and begun_under != current:
        scene = game.tx.get(SCENE, place)
        if scene is None or scene.has_lapsed(game.now):
            game.tx.delete(FIGHT_REVISION, place)
        else:
            game.play_under(begun_under)


@hooks.rules_in_use
def revisions(game: Game) -> Iterator[RevisionRef]:
    """One for each fight that is running."""
    after = ""
    while ids := game.tx.members(SCENES, after=after):
        scenes = game.tx.browse(SCENE, ids)
        running = [each.id for each in scenes if each.fight and not each.has_lapsed(game.now)]
        yield from game.tx.browse(FIGHT_REVISION, running)
        after = ids[-1]
