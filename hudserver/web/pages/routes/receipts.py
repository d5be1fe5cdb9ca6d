"""The public page of a public result."""

from flask import Response

from hudserver.services import history
from hudserver.services.actor import VISITOR
from hudserver.web.context import current_server
from hudserver.web.pages.site import Pages, show_to_all

blueprint = Pages("receipt")


@blueprint.get("/c/<community>/r/<receipt>")
def show_receipt(community: str, receipt: str) -> Response:
    """Read as a visitor whoever asks, so that the link shows everyone the same."""
    verified = current_server().run(community, VISITOR, lambda game: history.verify(game, receipt))
    return show_to_all(
        community, "receipt.html", lambda _: {"verified": verified, "window": history.NEARBY_SECONDS}
    )
