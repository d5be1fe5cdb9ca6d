"""The page of one result, which anyone can read if the result was public."""

from flask import Response

from hudserver.errors import NotFound
from hudserver.services import history
from hudserver.services.game import Game
from hudserver.web.pages.site import Pages, show_to_all

blueprint = Pages("receipt")


@blueprint.get("/c/<community>/r/<receipt>")
def show_receipt(community: str, receipt: str) -> Response:
    """One that is not public is shown only to those whom `verify` would show it."""

    def context(game: Game) -> dict[str, object]:
        try:
            return {"verified": history.verify(game, receipt), "window": history.NEARBY_SECONDS}
        except NotFound as unseen:
            if game.actor.avatar or game.role:
                raise
            advice = "To see a private result of your own, choose Web in your HUD, then open this link again."
            raise NotFound(f"{unseen} {advice}") from None

    return show_to_all(community, "receipt.html", context)
