"""The record of every roll and change."""

from typing import Annotated, Any

import msgspec

from hudserver.services import history
from hudserver.store.events import Event
from hudserver.store.log import NEWEST, EventFilter
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import AvatarKey, described, word
from hudserver.web.api.serialisers import EventSchema

blueprint = Resource("events", f"{IN_COMMUNITY}/events", "The record of every roll and change.")


class EventQuery(PageQuery):
    cursor = Cursor("events", Annotated[int, msgspec.Meta(gt=0, le=NEWEST)])
    character = word("Only events that concern the character with this id.", load_default="")
    kind = word("Only events of this kind, such as roll or award.", load_default="")
    actor = AvatarKey(load_default=None, metadata=described("Only what the avatar with this key did."))


@blueprint.get("")
@blueprint.arguments(EventQuery, location="query")
@blueprint.response(200, page_of(EventSchema))
def list_events(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List events, newest first

    With rare matches a page can be short or empty; the list ends only where `next` is null.
    """
    character, kind = (query[name].strip().lower() or None for name in ("character", "kind"))
    wanted, before = EventFilter(character, kind, query["actor"]), query["cursor"] or NEWEST
    return page("events", *run(community, lambda game: history.events(game, wanted, query["limit"], before)))


@blueprint.get("/<receipt>")
@blueprint.response(200, EventSchema)
def show_event(community: str, receipt: str) -> Event:
    """Show an event"""
    return run(community, lambda game: history.find(game, receipt))
