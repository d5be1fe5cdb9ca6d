"""Finding where a fight begins and ends in a list of events."""

from collections.abc import Sequence

from hudserver.store.events import Event
from hudserver.web.pages.history_groups import Group, event_groups

_KINDS = ("fight", "attack", "escape")
# These often happen during a fight, and are part of it when they come between two of its events.
_BETWEEN = (
    "action",
    "roll",
    "damage",
    "heal",
    "effect",
    "effect_end",
    "transform",
    "revert",
    "time",
    "scene",
)
_LONGEST_PAUSE_SECONDS = 3600


@event_groups
def _fight(events: Sequence[Event]) -> Group | None:
    """An attack does not record its fight, so this goes back to the end of the one before, or to a long pause."""
    if events[0].kind not in _KINDS:
        return None
    oldest = 0
    for index, event in enumerate(events[1:], 1):
        paused = events[oldest].time - event.time > _LONGEST_PAUSE_SECONDS
        if paused or _ends_a_fight(event) or event.kind not in _KINDS + _BETWEEN:
            break
        if event.kind in _KINDS:
            oldest = index
    return Group("A fight", events[: oldest + 1]) if oldest else None


def _ends_a_fight(event: Event) -> bool:
    return event.kind == "fight" and "winner" in event.facts
