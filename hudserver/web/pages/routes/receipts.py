"""The page of one result, which anyone can read if the result was public."""

from flask import Response

from hudserver.services import history
from hudserver.web.pages.site import Pages, show_to_all

blueprint = Pages("receipt")


@blueprint.get("/c/<community>/r/<receipt>")
def show_receipt(community: str, receipt: str) -> Response:
    """One that is not public is shown only to those whom `verify` would show it."""
    return show_to_all(
        community,
        "receipt.html",
        lambda game: {"verified": history.verify(game, receipt), "window": history.NEARBY_SECONDS},
    )
