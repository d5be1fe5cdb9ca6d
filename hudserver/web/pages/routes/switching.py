"""Playing another of one's own characters."""

from flask import url_for
from flask.typing import ResponseReturnValue

from hudserver.services.game import Game
from hudserver.services.sheets import own_characters, roster
from hudserver.web.pages.routes.community_home import home
from hudserver.web.pages.site import Pages, submit

blueprint = Pages("switching")


@blueprint.post("/c/<community>/characters/<character>/play")
def switch(community: str, character: str) -> ResponseReturnValue:
    def act(game: Game) -> str:
        sheet = roster.read_sheet(game, character.lower())
        game.require_control(sheet)
        event = own_characters.switch(game, sheet)
        game.notify(game.me.key, event.text, receipt=event.receipt)
        return f"{event.text}."

    then = url_for("community_home_pages.home", community=community)
    return submit(community, act, then=then, again=lambda: home(community))
