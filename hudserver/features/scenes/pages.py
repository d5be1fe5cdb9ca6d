"""Open scenes, their fights and whose turn it is."""

from flask import Response, request, url_for

from hudserver.features.scenes.service import scenes
from hudserver.features.scenes.service.scenes import Scene
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.web.pages.site import Pages, show, tab

blueprint = Pages("staff_scenes")
tab(24, "Scenes", "staff_scenes_pages.list_scenes", Role.GM)

_PAGE = 20


@blueprint.get("/c/<community>/scenes")
def list_scenes(community: str) -> Response:
    def listing(game: Game) -> dict[str, object]:
        found, after = scenes.list_scenes(game, request.args.get("after", ""), _PAGE)
        found.sort(key=lambda scene: (scene.fight is None, scene.name))
        return {
            "scenes": [(each, {s.id: s for s in roster.browse(game, _cast(each))}) for each in found],
            "now": game.now,
            "next": after and url_for(".list_scenes", community=community, after=after),
        }

    return show(community, "staff/scenes.html", listing)


def _cast(scene: Scene) -> list[str]:
    """A fighter who has left the scene is still part of its fight."""
    return list(dict.fromkeys([*(scene.fight.fighters if scene.fight else ()), *scene.members]))
