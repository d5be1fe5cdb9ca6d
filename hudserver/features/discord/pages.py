"""The admin's page for the Discord webhook."""

from collections.abc import Callable

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.features.discord.service import status, webhook
from hudserver.features.discord.service.kinds import CHOICES
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.web.pages.site import Pages, show, submit, tab
from hudserver.web.pages.staff_forms import typed

blueprint = Pages("discord")
tab(
    45,
    "Discord",
    "discord_pages.show_discord",
    Role.ADMIN,
    when=webhook.exists,
    offer="Post awards, announcements or waiting approvals to a channel.",
)


@blueprint.get("/c/<community>/discord")
def show_discord(community: str) -> Response:
    def context(game: Game) -> dict[str, object]:
        game.require(Role.ADMIN)
        return {"webhook": status.show(game) if webhook.exists(game) else None, "choices": CHOICES}

    return show(community, "staff/discord.html", context)


@blueprint.post("/c/<community>/discord")
def save(community: str) -> ResponseReturnValue:
    address, kinds = typed("address").strip() or None, [each for each in CHOICES if each in request.form]
    return _submit(community, lambda game: webhook.save(game, address, kinds), "Saved.")


@blueprint.post("/c/<community>/discord/test")
def send_test(community: str) -> ResponseReturnValue:
    return _submit(community, webhook.ask_for_test, "The test message should arrive within a few seconds.")


@blueprint.post("/c/<community>/discord/remove")
def remove(community: str) -> ResponseReturnValue:
    return _submit(community, webhook.remove, "The webhook is removed.")


def _submit(community: str, change: Callable[[Game], None], note: str) -> ResponseReturnValue:
    def act(game: Game) -> str:
        change(game)
        return note

    then = url_for(".show_discord", community=community)
    return submit(community, act, then=then, again=lambda: show_discord(community))
