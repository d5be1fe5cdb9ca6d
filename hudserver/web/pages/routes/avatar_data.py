"""What a community holds on one avatar: a player's own copy, and an admin's export and erasure."""

from flask import Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import NotFound
from hudserver.services.actor import Role
from hudserver.services.documents import CHARACTER
from hudserver.services.game import Game
from hudserver.services.records import avatar_export, erasure
from hudserver.services.refereeing import oversight
from hudserver.text import counted
from hudserver.web.context import current_server
from hudserver.web.downloads import download
from hudserver.web.pages import browser
from hudserver.web.pages.repeats import answered_once
from hudserver.web.pages.site import Pages, run, show, tab

blueprint = Pages("avatar_data")
tab(17, "Your data", "avatar_data_pages.show_own", when=lambda game: game.actor.avatar is not None)
tab(47, "Erasure", "avatar_data_pages.look_up", Role.ADMIN)


@blueprint.get("/c/<community>/data")
def show_own(community: str) -> Response:
    def context(game: Game) -> dict[str, object]:
        return {"key": _own_key(game), "roll_days": game.settings.roll_days}

    return show(community, "own_data.html", context)


@blueprint.get("/c/<community>/data.json")
def export_own(community: str) -> Response:
    return _file(community, run(community, _own_key), f"{community}-my-data.json")


@blueprint.get("/c/<community>/avatars")
def look_up(community: str) -> Response:
    who = request.args.get("who", "").strip()

    def context(game: Game) -> dict[str, object]:
        game.require(Role.ADMIN)
        try:
            avatar = avatar_export.known_avatar(game, who) if who else None
        except NotFound as unknown:
            players = oversight.players_meant(game, who)
            return {"who": who, "players": players} if players else {"who": who, "problem": str(unknown)}
        characters = game.tx.browse(CHARACTER, avatar.characters if avatar else [])
        shown = avatar.label if avatar and avatar.name else who
        return {"who": shown, "avatar": avatar, "names": [each.name for each in characters]}

    return show(community, "staff/erasure.html", context)


@blueprint.get("/c/<community>/avatars/<avatar>/data.json")
def export(community: str, avatar: str) -> Response:
    key = run(community, lambda game: avatar_export.known_avatar(game, avatar).key)
    return _file(community, key, f"{community}-{key}.json")


@blueprint.post("/c/<community>/avatars/<avatar>/erase")
@answered_once
def erase(community: str, avatar: str) -> ResponseReturnValue:
    erased = erasure.erase(current_server(), community, browser.actor_in(community), avatar)
    browser.leave_note(f"The avatar is erased, with {counted(erased.characters, 'character')}.")
    return redirect(url_for(".look_up", community=community), 303)


def _own_key(game: Game) -> str:
    return avatar_export.known_avatar(game, game.me.key).key


def _file(community: str, key: str, name: str) -> Response:
    pieces = avatar_export.export(current_server(), community, browser.actor_in(community), key)
    response = download(name, pieces)
    response.mimetype = "application/json"
    return response
