"""Advancing the game clock. What that does to a character is applied when it is next loaded."""

from hudserver.errors import Refusal
from hudserver.features.game_clock.rules import ADVANCES, GameClock
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.services.actor import Role
from hudserver.services.documents import CHARACTER, ROSTER, member_id
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.text import counted

MOST_YEARS_AT_ONCE = 100
_MOST_NAMED = 30

KILLS = Phrase("clock_kills", "Dead for lack of treatment: {names}")


event_kind("clock", undo=None)


def advance(game: Game, count: int, unit: str) -> tuple[Event, list[Event]]:
    """The advance, and what it did to those near. They are caught up at once, as is everyone whom it kills."""
    game.require(Role.GM)
    clock = game.rules.need(GameClock)
    hours = count * clock.hours_in[unit]
    if not 1 <= hours <= MOST_YEARS_AT_ONCE * clock.hours_in["year"]:
        raise Refusal(f"The clock only goes forward, by 1 hour to {MOST_YEARS_AT_ONCE} years at a time.")
    # Looking comes first, as it may start the action again.
    near = game.near
    game.community.game_hours += hours
    dying = _dying(game)
    now = game.community.game_hours
    text = game.rules.say(ADVANCES, actor=game.actor_name, span=counted(count, unit), time=clock.reading(now))
    if dying:
        text += f". {game.rules.say(KILLS, names=_names(dying))}"
    facts = {"hours": hours, "game_hours": now} | ({"died": [each.id for each in dying]} if dying else {})
    event = game.record("clock", text, facts=facts)
    earlier = len(game.tx.events)
    for avatar in near:
        if avatar != game.actor.avatar:
            game.sheet_of(avatar)
    effects = game.tx.events[earlier:]
    for sheet in dying:
        game.require_neutral(game.sheet(sheet.id))
    if game.actor.avatar:
        game.sheet_of(game.actor.avatar)
    return event, effects


def victims(game: Game, event: Event) -> str:
    """The names of those whom an advance killed, or nothing."""
    return _names([game.sheet(each) for each in event.facts.get("died", ())])


def _dying(game: Game) -> list[Sheet]:
    """Those who are stored as alive, and will be dead when they are next opened."""
    found = []
    for members in game.tx.member_pages(ROSTER):
        living = [
            each
            for each in game.tx.browse(CHARACTER, list(map(member_id, members)))
            if each.status == "active"
        ]
        found += [sheet for sheet in map(game.listed, living) if sheet.character.status == "dead"]
    return found


def _names(sheets: list[Sheet]) -> str:
    names = [sheet.name for sheet in sheets[:_MOST_NAMED]]
    return listed([*names, *([counted(len(sheets) - _MOST_NAMED, "other")] if sheets[_MOST_NAMED:] else [])])
