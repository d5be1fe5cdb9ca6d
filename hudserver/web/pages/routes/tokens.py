"""A community's API tokens."""

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Refusal
from hudserver.services.access import api_tokens
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.text import quoted
from hudserver.web.pages.repeats import answered_once
from hudserver.web.pages.site import Pages, refused, run, show, submit, tab

blueprint = Pages("tokens")
tab(46, "Tokens", "tokens_pages.show_tokens", Role.ADMIN)


@blueprint.get("/c/<community>/tokens")
def show_tokens(community: str) -> Response:
    return _page(community)


@blueprint.post("/c/<community>/tokens")
@answered_once
def create_token(community: str) -> Response:
    """Answers with the page itself: a redirect would have to carry the token in an address or a cookie."""
    name, access = request.form.get("name", ""), request.form.get("access", "")
    try:
        return _page(community, run(community, lambda game: api_tokens.create(game, name, access)))
    except Refusal as refusal:
        return refused(refusal, lambda: _page(community))


@blueprint.post("/c/<community>/tokens/<token>/revoke")
def revoke_token(community: str, token: str) -> ResponseReturnValue:
    return submit(
        community,
        lambda game: f"The token {quoted(api_tokens.revoke(game, token).name)} no longer works.",
        then=url_for(".show_tokens", community=community),
        again=lambda: _page(community),
    )


def _page(community: str, issued: api_tokens.Issued | None = None) -> Response:
    def context(game: Game) -> dict[str, object]:
        return {
            "tokens": api_tokens.every(game),
            "issued": issued,
            "most": api_tokens.MOST_TOKENS,
            "name_length": api_tokens.NAME_LENGTH,
            "address": game.public_url,
        }

    return show(community, "tokens.html", context)
