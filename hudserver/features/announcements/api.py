"""Announcements."""

from marshmallow import Schema, fields

from hudserver.features.announcements import service
from hudserver.store.events import Event
from hudserver.web.api.access import run
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described
from hudserver.web.api.serialisers import EventSchema

blueprint = Resource("announcements", f"{IN_COMMUNITY}/announcements", "Messages for every worn HUD.")


class NewAnnouncementSchema(Schema):
    message = fields.String(required=True, metadata=described(f"Up to {service.LENGTH} characters."))


@blueprint.post("")
@blueprint.arguments(NewAnnouncementSchema)
@blueprint.response(201, EventSchema)
def create_announcement(body: dict[str, str], community: str) -> Event:
    """Announce something

    Each HUD shows it when it next checks in. Earlier ones are the events of the kind `announcement`.
    """
    return run(community, lambda game: service.announce(game, body["message"]))
