"""Open scenes, their fights and whose turn it is."""

from flask import Response, request, url_for

from hudserver.features.scenes.pages.controls import cast_of
from hudserver.features.scenes.service import scenes
from hudserver.services.actor import Role
from hudserver.services.game import Game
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
            "scenes": [(each, cast_of(game, each)) for each in found],
            "now": game.now,
            "next": after and url_for(".list_scenes", community=community, after=after),
        }

    return show(community, "staff/scenes.html", listing)
