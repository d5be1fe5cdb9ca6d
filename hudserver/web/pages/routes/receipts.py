"""The public page of a public result."""

from flask import Blueprint, Response

from hudserver.services import history
from hudserver.services.actor import VISITOR
from hudserver.text import duration
from hudserver.web.context import current_server
from hudserver.web.pages.rendering import page

blueprint = Blueprint("receipt_pages", __name__)


@blueprint.get("/c/<community>/r/<receipt>")
def show_receipt(community: str, receipt: str) -> Response:
    verified = current_server().run(community, VISITOR, lambda game: history.verify(game, receipt))
    return page(
        "receipt.html",
        community=community,
        event=verified.event,
        actor_name=verified.actor_name,
        rolls=verified.public_rolls_nearby,
        window=duration(history.NEARBY_SECONDS),
    )
