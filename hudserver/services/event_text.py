"""What is added to an event's sentence as it is recorded."""

import re

from hudserver.rules.sheet import Sheet
from hudserver.services.event_kinds import kind_of
from hudserver.store.events import Event

# An event says what follows, such as a new level, for this many characters. More would flood chat.
_MOST_CONSEQUENCES = 8


def mark_npc(event: Event, name: str) -> None:
    place = "^" if kind_of(event).lists_characters else r"(?<!\w)"
    event.text = re.sub(rf"{place}{re.escape(name)}(?!\w| [A-Z]+\b)", r"\g<0> (NPC)", event.text, count=1)


def add_consequences(event: Event, notes: list[tuple[Sheet, str]]) -> list[tuple[Sheet, str]]:
    """Gives back those that there is no room for, whose players are to be told privately."""
    told, untold = notes[:_MOST_CONSEQUENCES], notes[_MOST_CONSEQUENCES:]
    event.text = ". ".join([event.text, *(note for _, note in told)])
    if untold:
        event.text += f". It has consequences for {len(untold):,} more, who are told privately"
    return untold
