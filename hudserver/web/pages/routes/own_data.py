"""A player's copy of what the community holds on them."""

from flask import Response

from hudserver.services.game import Game
from hudserver.services.records import avatar_export
from hudserver.web.context import current_server
from hudserver.web.downloads import download
from hudserver.web.pages import browser
from hudserver.web.pages.site import Pages, run, show, tab

blueprint = Pages("own_data")
tab(17, "Your data", "own_data_pages.show_data", when=lambda game: game.actor.avatar is not None)


@blueprint.get("/c/<community>/data")
def show_data(community: str) -> Response:
    def context(game: Game) -> dict[str, object]:
        return {"key": _own_key(game), "roll_days": game.settings.roll_days}

    return show(community, "own_data.html", context)


@blueprint.get("/c/<community>/data.json")
def export(community: str) -> Response:
    key = run(community, _own_key)
    pieces = avatar_export.export(current_server(), community, browser.actor_in(community), key)
    response = download(f"{community}-my-data.json", pieces)
    response.mimetype = "application/json"
    return response


def _own_key(game: Game) -> str:
    return avatar_export.known_avatar(game, game.me.key).key
