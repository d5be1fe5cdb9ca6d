"""A list of events as a page shows it, with those that belong together folded into one entry."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from hudserver.loader import Hook
from hudserver.store.events import Event


@dataclass(frozen=True)
class Group:
    """Events that follow one another, newest first. One with no title is a single event."""

    title: str
    events: Sequence[Event]


# Given events, newest first: the group that the first of them belongs to, if any.
event_groups: Hook[Callable[[Sequence[Event]], Group | None]] = Hook("pages")


def grouped(events: Sequence[Event]) -> Iterator[Group]:
    while events:
        group = next(filter(None, (find(events) for find in event_groups)), Group("", events[:1]))
        yield group
        events = events[len(group.events) :]
