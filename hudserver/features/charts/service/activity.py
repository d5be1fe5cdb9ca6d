"""Figures for staff: how much happened on each day, and what each GM has handed out."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from hudserver.errors import Refusal
from hudserver.features.awards.rules import Awards
from hudserver.services.actor import OPERATOR, Role
from hudserver.services.calendar_days import midnight_of
from hudserver.services.game import Game
from hudserver.services.refereeing.oversight import avatar_names
from hudserver.store.events import ALL, LEDGER, ROLLS, Event
from hudserver.store.log import EventFilter

USUAL_DAYS = 30
MOST_DAYS = 90
# Of each kind.
MOST_EVENTS_READ = 5000
_GIVING_KINDS = ("award", "adjust")


@dataclass(frozen=True)
class Day:
    date: date
    rolls: int
    others: int


@dataclass
class Giver:
    """`avatar` is None for the operator and for an API token."""

    avatar: str | None
    name: str
    events: int = 0
    given: int = 0
    undone: int = 0

    @property
    def net(self) -> int:
        return self.given - self.undone


def by_day(game: Game, days: int) -> list[Day]:
    """Oldest first, in the community's time zone. Events are counted without being read."""
    game.require(Role.GM)
    found, logs = [], game.log
    for day in _last_days(game, days):
        start, end = midnight_of(game, day), midnight_of(game, day + timedelta(1)) - 1
        found.append(Day(day, *(logs.count(log, ALL, start, end) for log in (ROLLS, LEDGER))))
    return found


def by_giver(game: Game, days: int) -> tuple[list[Giver], int | None]:
    """The most generous first. Where there was too much to read, also the time that the figures start at."""
    game.require(Role.GM)
    rule, since = game.rules.need(Awards), first_moment(game, days)
    read, cut = read_kinds(game, ("undo", *_GIVING_KINDS), since)
    undone = {event.facts.get("undoes") for event in read["undo"]}
    events = [event for kind in _GIVING_KINDS for event in read[kind] if event.time >= (cut or since)]
    names = avatar_names(game, (event.actor for event in events))
    givers: dict[str, Giver] = {}
    for event in events:
        if amount := sum(each.delta for each in event.changes if each.field in (rule.balance, rule.pool)):
            name = names.get(event.actor or "", event.facts.get("giver", OPERATOR.name))
            giver = givers.setdefault(event.actor or name, Giver(event.actor, name))
            giver.events += 1
            giver.given += amount
            giver.undone += amount if event.receipt in undone else 0
    return sorted(givers.values(), key=lambda each: (-each.net, each.name)), cut


def first_moment(game: Game, days: int) -> int:
    return midnight_of(game, _last_days(game, days)[0])


def read_kinds(game: Game, kinds: Iterable[str], since: int) -> tuple[dict[str, list[Event]], int | None]:
    """The ledger's events by kind, newest first. If there were too many, also the time from which all are there."""
    read = {kind: _newest(game, kind, since) for kind in kinds}
    # An undo comes after what it undoes, so from this time on nothing of any kind is missing.
    cut = max((each[-1].time + 1 for each in read.values() if len(each) > MOST_EVENTS_READ), default=None)
    return read, cut


def _newest(game: Game, kind: str, since: int) -> list[Event]:
    wanted = EventFilter(kind=kind, since=since, logs=(LEDGER,))
    return list(islice(game.log.every(wanted), MOST_EVENTS_READ + 1))


def _last_days(game: Game, days: int) -> list[date]:
    if not 1 <= days <= MOST_DAYS:
        raise Refusal(f"This covers from 1 to {MOST_DAYS} days.", field="days")
    today = datetime.fromtimestamp(game.now, ZoneInfo(game.settings.time_zone)).date()
    return [today - timedelta(back) for back in reversed(range(days))]
