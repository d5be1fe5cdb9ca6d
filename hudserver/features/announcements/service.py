"""An announcement is stored once. Each HUD picks up those that it has not had when it next checks in."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from hudserver.services import hooks, personal_data
from hudserver.services.actor import Role
from hudserver.services.documents import COMMUNITY_ID
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.services.notices import Notice
from hudserver.services.permissions import signature
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.text import checked, quoted

LENGTH = 500
LIFETIME_SECONDS = DAY_SECONDS
MOST_KEPT = 20

# The event's `reason` is the message alone. It was said to everyone, so an erasure takes only names out of it.
ANNOUNCEMENT = event_kind("announcement", undo=None, reason_by=lambda _: None)


class _Entry(msgspec.Struct):
    """The words are read from the event, so that an erasure has one copy to correct."""

    number: int
    receipt: str
    until: int


_LATEST = personal_data.impersonal(Kind("announcements", list[_Entry]))
# By avatar: the number of the last announcement that its HUD was given.
_HEARD = personal_data.owned(Kind("announcement_heard", int), "avatar", exported_as=None)


def announce(game: Game, message: str) -> Event:
    """A GM's own announcement. Its maker is not sent it again."""
    game.require(Role.GM)
    message = checked(message, "message", LENGTH)
    text = f"Announcement from {game.actor_name}: {quoted(message)}"
    event = game.record(ANNOUNCEMENT, text, reason=message, facts=signature(game))
    return _spread(game, event, LIFETIME_SECONDS)


def publish(
    game: Game, message: str, *, facts: Mapping[str, Any] | None = None, seconds: int = LIFETIME_SECONDS
) -> Event:
    """One that the server makes by itself, during anyone's action. It checks no permission and has no actor.

    A HUD that first checks in more than `seconds` later is not given it.
    """
    message = checked(message, "message", LENGTH)
    event = game.record(ANNOUNCEMENT, f"Announcement: {quoted(message)}", reason=message, facts=facts)
    event.actor = None
    return _spread(game, event, seconds)


def has_been_used(game: Game) -> bool:
    return game.community.news_until > 0


def _spread(game: Game, event: Event, seconds: int) -> Event:
    earlier = game.tx.get(_LATEST, COMMUNITY_ID) or []
    entry = _Entry(earlier[-1].number + 1 if earlier else 1, event.receipt, game.now + seconds)
    current = [each for each in earlier if each.until > game.now]
    game.tx.put(_LATEST, COMMUNITY_ID, [*current, entry][-MOST_KEPT:])
    game.community.news_until = max(game.community.news_until, entry.until)
    return event


@hooks.news
def _unheard(game: Game) -> Iterator[Notice]:
    me, heard = game.me.key, game.tx.get(_HEARD, game.me.key) or 0
    # One that this very sync has made is not in the log yet.
    fresh = {event.receipt: event for event in game.tx.events}
    for entry in game.tx.get(_LATEST, COMMUNITY_ID) or []:
        if entry.number > heard and entry.until > game.now:
            game.tx.put(_HEARD, me, entry.number)
            event = fresh.get(entry.receipt) or game.log.find(entry.receipt)
            if event and event.actor != me:
                yield Notice(event.receipt, event.time, event.text, event.receipt)
