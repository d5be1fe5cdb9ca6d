"""The kinds of event. Whatever records one declares it, and says whether and how it can be undone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from hudserver.loader import load
from hudserver.rules.ruleset import Ruleset
from hudserver.store.events import Event


@dataclass(frozen=True)
class Undo:
    """How an event is taken back. Only an event that changed nothing but sheets can be.

    what: its name in a sentence, as in “Gail undoes the damage of attack 7K2M9XQ4”.
    harm: it was damage or healing. Undoing it moves the pool by the same amount, whatever has happened since.
    effect: for something rolled, gives the part that can be taken back. The roll and its cost stand.
    favours: who gains by the undo. A GM cannot undo what would favour their own character.
    own_at_any_time: whoever made it can take it back even from someone whom they are now fighting.
    if_nothing_changes: the refusal where later play has left nothing to take back. {name} is the character.
    """

    what: str
    harm: bool = False
    effect: Callable[[Event, Ruleset], Event] | None = None
    favours: Literal["anyone", "the first", "nobody"] = "anyone"
    own_at_any_time: bool = False
    if_nothing_changes: str = ""


@dataclass(frozen=True)
class EventKind:
    """What the core needs to know about one kind of event.

    undo: how it is taken back, or None if it cannot be.
    lists_characters: its text may list many characters. An acting NPC is then marked “(NPC)” only at the
        start of the text, since marking one name in a list would make the other NPCs read as players.
    in_fights: it tells how a fight goes, so those in it are told even if they have blocked whoever acted.

    These three tell an erasure where to find words that the erased avatar wrote:

    reason_by: gives the avatar or character that wrote the reason, where that is not whoever acted.
    names_things: its text quotes names that the actor chose, for the scene in its `scene` fact or for a side.
    names_trait: the trait that it writes has a name that the player made up.
    """

    undo: Undo | None
    reason_by: Callable[[Event], str | None] | None = None
    names_things: bool = False
    names_trait: bool = False
    lists_characters: bool = False
    in_fights: bool = False


_declared: dict[str, EventKind] = {}


def event_kind(
    name: str,
    *,
    undo: Undo | None,
    reason_by: Callable[[Event], str | None] | None = None,
    names_things: bool = False,
    names_trait: bool = False,
    lists_characters: bool = False,
    in_fights: bool = False,
) -> str:
    """Declares a kind, and gives its name back. `undo` has no default, so that someone has to decide."""
    if name in _declared:
        raise ValueError(f"The event kind {name} is declared twice.")
    _declared[name] = EventKind(undo, reason_by, names_things, names_trait, lists_characters, in_fights)
    return name


def every_event_kind() -> Mapping[str, EventKind]:
    load("service")
    return _declared


def kind_of(event: Event) -> EventKind:
    """An event of a kind that this version does not know cannot be undone."""
    return every_event_kind().get(event.kind) or EventKind(undo=None)


def effect_of(event: Event, rules: Ruleset) -> Event:
    """A copy with only the changes and edits that can be taken back."""
    undo = kind_of(event).undo
    return undo.effect(event, rules) if undo and undo.effect else event


def effect_on(event: Event, character: str | None) -> Event:
    """A copy with only what the event did to one character."""
    return replace(
        event,
        changes=[each for each in event.changes if each.character == character],
        edits=[each for each in event.edits if each.character == character],
    )


# Those that the core records, or that several features share.
event_kind("roll", undo=None)
event_kind("time", undo=None)
event_kind("adapted", undo=None)
event_kind("create", undo=None)
event_kind("retire", undo=None)
event_kind("profile", undo=None)
event_kind("purchase", undo=Undo("purchase"))
event_kind("transfer", undo=Undo("transfer"))
