"""The record of every roll and change."""

from typing import Annotated, Any

import msgspec
from flask import Response
from marshmallow import Schema

from hudserver.services import history
from hudserver.store.events import Event
from hudserver.store.log import NEWEST, EventFilter
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import AvatarKey, described, word
from hudserver.web.api.serialisers import EventSchema
from hudserver.web.downloads import events_file

blueprint = Resource("events", IN_COMMUNITY, "The record of every roll and change.")


class EventFilters(Schema):
    character = word("Only events that concern the character with this id.", load_default="")
    kind = word("Only events of this kind, such as roll or award.", load_default="")
    actor = AvatarKey(load_default=None, metadata=described("Only what the avatar with this key did."))


class EventQuery(PageQuery, EventFilters):
    cursor = Cursor("events", Annotated[int, msgspec.Meta(gt=0, le=NEWEST)])


def _wanted(query: dict[str, Any]) -> EventFilter:
    character, kind = (query[name].strip().lower() or None for name in ("character", "kind"))
    return EventFilter(character, kind, query["actor"])


@blueprint.get("/events")
@blueprint.arguments(EventQuery, location="query")
@blueprint.response(200, page_of(EventSchema))
def list_events(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List events, newest first

    With rare matches a page can be short or empty; the list ends only where `next` is null.
    """
    wanted, before = _wanted(query), query["cursor"] or NEWEST
    return page("events", *run(community, lambda game: history.events(game, wanted, query["limit"], before)))


@blueprint.get("/events.csv")
@blueprint.arguments(EventFilters, location="query")
@blueprint.response(200, {"type": "string"}, content_type="text/csv")
def export_events(query: dict[str, Any], community: str) -> Response:
    """Download events for a spreadsheet, one row for each change"""
    return events_file(community, run, _wanted(query))


@blueprint.get("/events/<receipt>")
@blueprint.response(200, EventSchema)
def show_event(community: str, receipt: str) -> Event:
    """Show an event"""
    return run(community, lambda game: history.find(game, receipt))
