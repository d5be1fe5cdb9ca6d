"""The points at which a feature takes part in what the core does."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

from hudserver.loader import Hook
from hudserver.rules.checks import Attempt
from hudserver.rules.sheet import Sheet
from hudserver.rules.terms import FixedDifficulty
from hudserver.services.documents import Avatar, RevisionRef
from hudserver.services.notices import Notice
from hudserver.store.events import Event

if TYPE_CHECKING:
    from hudserver.services.game import Game

# Records what follows from an action, whichever way it came in. Gives the events, which a HUD then says.
before_commit = Hook[Callable[["Game"], Iterable[Event]]]("service")

# Records what has come due for a character whose HUD is checking in. Only its wearer is told.
on_sync = Hook[Callable[["Game", Sheet], Iterable[Event]]]("service")

# Gives messages that are for every HUD, and that this one has not had. Asked only before `Community.news_until`.
news = Hook[Callable[["Game"], Iterable[Notice]]]("service")

# Refuses where a GM has a stake in what happens to that character.
before_staff_power = Hook[Callable[["Game", Sheet], None]]("service")

# Called when a GM adds an amount to a value. May count it against a cap, or refuse. Gives facts for the event.
on_staff_gift = Hook[Callable[["Game", str, int], dict[str, Any]]]("service")

# Called when a GM gives a value in a way that skips `on_staff_gift`. Refuses if that would dodge a cap.
before_uncounted_gift = Hook[Callable[["Game", str], None]]("service")

# Takes an avatar that has just been suspended out of whatever would wait for it.
on_suspension = Hook[Callable[["Game", Avatar], None]]("service")

# Passes what waits for an NPC to the GM who has just taken it over. It is given the earlier GM's key.
on_npc_taken_over = Hook[Callable[["Game", Sheet, str], None]]("service")

# Ends what the acting avatar has agreed with one that it has just blocked. Gives the events.
on_block = Hook[Callable[["Game", Avatar], Iterable[Event]]]("service")

# Gives the ids of everyone who is playing with a character, such as its scene's members, itself included.
company = Hook[Callable[["Game", Sheet], Iterable[str]]]("service")

# Switches the action to earlier rules, if the acting character is in a fight that began under them.
choose_rules = Hook[Callable[["Game"], None]]("service")

# Gives the revision of the rules that each running fight began under.
rules_in_use = Hook[Callable[["Game"], Iterable[RevisionRef]]]("service")

# Gives difficulties that players can name in a roll.
named_difficulties = Hook[Callable[["Game"], Iterable[FixedDifficulty]]]("service")

# May take over a test that a player chose, and roll it with the function given. None leaves it alone.
around_test = Hook[Callable[["Game", Sheet, Attempt, Callable[[Attempt], Event]], list[Event] | None]](
    "service"
)

# Undoes what an event changed outside the sheets, such as by giving a GM's allowance back.
on_undo = Hook[Callable[["Game", Event], None]]("service")

# Gives words to add to what an undo says about one character.
undo_remarks = Hook[Callable[["Game", Sheet, Event], Iterable[str]]]("service")

# Gives lines about a community for `hudserver doctor`: a verdict, what was found, and how to mend it.
diagnoses = Hook[Callable[["Game"], Iterable[tuple[Literal["ok", "note", "problem"], str, str]]]]("service")


def company_of(game: Game, sheet: Sheet) -> list[str]:
    return [each for find in company for each in find(game, sheet)]


def revisions_in_use(game: Game) -> Iterable[RevisionRef]:
    return (each for find in rules_in_use for each in find(game))


def follow_own_rules(game: Game) -> None:
    for choose in choose_rules:
        choose(game)
