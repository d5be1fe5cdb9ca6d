"""The Discord webhook."""

from typing import Any, get_args

from marshmallow import Schema, fields, validate

from hudserver.features.discord.service import status, webhook
from hudserver.features.discord.service.kinds import CHOICES
from hudserver.features.discord.service.status import State, Status
from hudserver.services.game import Game
from hudserver.web.api.access import run
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described

blueprint = Resource("discord", f"{IN_COMMUNITY}/discord", "Posting events to a Discord channel.")

_KINDS = " ".join(f"`{name}`: {choice.sends}" for name, choice in CHOICES.items())


def _time(description: str) -> fields.Integer:
    return fields.Integer(required=True, allow_none=True, metadata=described(description))


class DiscordChangeSchema(Schema):
    address = fields.String(
        load_default=None, metadata=described("The webhook's address. It is never shown again whole.")
    )
    kinds = fields.List(
        fields.String(), load_default=None, validate=validate.Length(max=50), metadata=described(_KINDS)
    )


class DiscordSchema(Schema):
    address = fields.String(required=True, allow_none=True, metadata=described("Without its token."))
    kinds = fields.List(fields.String(), required=True)
    state = fields.String(required=True, validate=validate.OneOf(get_args(State)))
    summary = fields.String(required=True, metadata=described("The state in words."))
    waiting_since = _time("The time of the oldest thing that is still to be posted.")
    last_sent = _time("When Discord last took a message.")
    test_waiting = fields.Boolean(required=True)
    test_sent = _time("When Discord last took a test message.")


@blueprint.get("")
@blueprint.response(200, DiscordSchema)
def show_discord(community: str) -> Status:
    """Show the webhook and how it is doing"""
    return run(community, status.show)


@blueprint.put("")
@blueprint.arguments(DiscordChangeSchema)
@blueprint.response(200, DiscordSchema)
def set_discord(body: dict[str, Any], community: str) -> Status:
    """Set the webhook

    A field that is left out stays as it is. Each kind is posted from the moment that it is picked.
    """

    def save(game: Game) -> Status:
        webhook.save(game, body["address"], body["kinds"])
        return status.show(game)

    return run(community, save)


@blueprint.delete("")
@blueprint.response(204)
def remove_discord(community: str) -> None:
    """Remove the webhook

    Whatever has not been posted yet never will be.
    """
    run(community, webhook.remove)


@blueprint.post("/test")
@blueprint.response(202, DiscordSchema)
def send_discord_test(community: str) -> Status:
    """Ask for a test message

    It is posted within a few seconds. Show the webhook to see the outcome.
    """

    def ask(game: Game) -> Status:
        webhook.ask_for_test(game)
        return status.show(game)

    return run(community, ask)
