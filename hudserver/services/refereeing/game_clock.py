"""Advancing the game clock. What that does to a character is applied when it is next loaded."""

from hudserver.errors import Refusal
from hudserver.rules.mechanics.game_clock import ADVANCES, GameClock
from hudserver.services.actor import Role
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.store.events import Event
from hudserver.text import counted

MOST_YEARS_AT_ONCE = 100


event_kind("clock", undo=None)


def advance(game: Game, count: int, unit: str) -> tuple[Event, list[Event]]:
    """The advance, and what it did to those near, who are caught up and told at once."""
    game.require(Role.GM)
    clock = game.rules.need(GameClock)
    hours = count * clock.hours_in[unit]
    if not 1 <= hours <= MOST_YEARS_AT_ONCE * clock.hours_in["year"]:
        raise Refusal(f"The clock only goes forward, by 1 hour to {MOST_YEARS_AT_ONCE} years at a time.")
    game.community.game_hours += hours
    now = game.community.game_hours
    text = game.rules.say(ADVANCES, actor=game.actor_name, span=counted(count, unit), time=clock.reading(now))
    event = game.record("clock", text, facts={"hours": hours, "game_hours": now})
    earlier = len(game.tx.events)
    roster.nearby(game)
    effects = game.tx.events[earlier:]
    if game.actor.avatar:
        game.sheet_of(game.actor.avatar)
    return event, effects
