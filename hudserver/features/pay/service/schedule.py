"""Scheduled events: making and cancelling them, and when each next takes place."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import msgspec

from hudserver.errors import NotFound, Refusal
from hudserver.features.announcements import service as announcements
from hudserver.features.awards.service import allowances
from hudserver.features.pay.service.plan import (
    Gathering,
    amount_text,
    checked_value,
    paid_in,
    plan_of,
    plan_to_change,
    read,
    require_on,
)
from hudserver.features.pay.service.times import read_time, time_text, zone_of
from hudserver.features.pay.service.timesheets import longest_gap
from hudserver.rules.names import fold
from hudserver.services.actor import Role
from hudserver.services.codes import new_id
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.store.events import Event
from hudserver.text import checked, duration, one_line, quoted

MOST = 50
MOST_DAYS_AHEAD = 366
REMINDER_SECONDS = 3600
_FARTHEST_METRES = 10_000

event_kind("schedule", undo=None)


@dataclass(frozen=True)
class Occasion:
    """One time that a scheduled event takes place."""

    gathering: Gathering
    starts: int

    @property
    def ends(self) -> int:
        return self.starts + self.gathering.minutes * 60


def occasion_of(game: Game, gathering: Gathering, since: int) -> Occasion:
    """The first that ends after `since` or, for an event that is over, its only one."""
    first = datetime.fromisoformat(gathering.starts).replace(tzinfo=zone_of(game))
    weeks = max(0, (since - int(first.timestamp())) // (7 * DAY_SECONDS) - 1) if gathering.weekly else 0
    while True:
        found = Occasion(gathering, int((first + timedelta(weeks=weeks)).timestamp()))
        if found.ends > since or not gathering.weekly:
            return found
        weeks += 1


def coming(game: Game, since: int | None = None) -> list[Occasion]:
    """Those that are running or yet to start, soonest first. Anyone may read them."""
    since = game.now if since is None else since
    found = (occasion_of(game, each, since) for each in plan_of(game).gatherings)
    return sorted((each for each in found if each.ends > since), key=lambda each: each.starts)


def find(game: Game, name: str) -> Occasion:
    """By id or title."""
    for each in coming(game):
        if fold(name) in (each.gathering.id, fold(each.gathering.title)):
            return each
    raise NotFound(f"There is no scheduled event {quoted(name[:64])}.", field="event")


def add(game: Game, terms: Mapping[str, Any]) -> Event:
    game.require(Role.GM)
    require_on(game)
    # One that has only just ended stays, since those who attended may still have to sync.
    kept = [each.gathering for each in coming(game, game.now - longest_gap(game))]
    if len(kept) >= MOST:
        raise Refusal(f"There can be at most {MOST} scheduled events. Cancel one first.", field="title")
    gathering = _checked(game, read(Gathering, {**terms, "id": new_id(), "hosts": []}))
    plan_to_change(game).gatherings = [*kept, gathering]
    occasion = occasion_of(game, gathering, game.now)
    event = _record(game, gathering, f"schedules {summary(game, occasion)}")
    _announce_ahead(game, occasion, "Coming up:")
    return event


def change(game: Game, name: str, changes: Mapping[str, Any]) -> Event:
    """Those who have been paid for it are not paid again."""
    game.require(Role.GM)
    old = find(game, name).gathering
    gathering = _checked(game, read(Gathering, msgspec.structs.asdict(old) | dict(changes)))
    every = plan_to_change(game).gatherings
    every[every.index(old)] = gathering
    occasion = occasion_of(game, gathering, game.now)
    event = _record(game, gathering, f"changes {summary(game, occasion)}")
    if (gathering.starts, where(gathering)) != (old.starts, where(old)):
        gathering.announced_start = 0
        _announce_ahead(game, occasion, "Moved:")
    return event


def cancel(game: Game, name: str) -> Event:
    game.require(Role.GM)
    gathering = find(game, name).gathering
    plan_to_change(game).gatherings.remove(gathering)
    event = _record(game, gathering, f"cancels {quoted(gathering.title)}")
    _publish(game, gathering, f"{quoted(gathering.title)} is cancelled.", DAY_SECONDS)
    return event


def announce_due(game: Game) -> None:
    """The first sync in the hour before an event announces it to everyone, and so does the first once it is on."""
    for occasion in coming(game):
        gathering, begun = occasion.gathering, game.now >= occasion.starts
        if occasion.starts > game.now + REMINDER_SECONDS:
            break
        if (gathering.announced_start, gathering.announced_begun) == (occasion.starts, begun):
            continue
        gathering.announced_start, gathering.announced_begun = occasion.starts, begun
        words, until = ("is on until", occasion.ends) if begun else ("starts soon:", occasion.starts)
        text = f"{quoted(gathering.title)} {words} {time_text(game, until)}, {where(gathering)}"
        _publish(game, gathering, f"{text}{reward(game, gathering)}.", until - game.now)


def where(gathering: Gathering) -> str:
    region = gathering.region + (" ({}, {}, {})".format(*gathering.position) if gathering.position else "")
    return f"at {quoted(gathering.place)} in {region}" if gathering.place else f"in {region}"


def reward(game: Game, gathering: Gathering) -> str:
    """A sentence to follow another, or nothing."""
    if not gathering.award:
        return ""
    amount = amount_text(game.current_rules, gathering.value, gathering.award)
    return f". Staying {duration(gathering.stay_seconds)} earns {amount}"


def summary(game: Game, occasion: Occasion) -> str:
    gathering = occasion.gathering
    when = time_text(game, occasion.starts) + (" and every week" if gathering.weekly else "")
    length = duration(gathering.minutes * 60)
    return f"{quoted(gathering.title)}: {when}, for {length}, {where(gathering)}{reward(game, gathering)}"


def _record(game: Game, gathering: Gathering, what: str) -> Event:
    return game.record(
        "schedule", f"{game.actor_name} {what}", visibility="staff", facts={"scheduled": gathering.id}
    )


def _announce_ahead(game: Game, occasion: Occasion, lead: str) -> None:
    """One that is nearly due is left to `announce_due`."""
    if (seconds := occasion.starts - REMINDER_SECONDS - game.now) > 0:
        _publish(game, occasion.gathering, f"{lead} {summary(game, occasion)}.", min(seconds, DAY_SECONDS))


def _publish(game: Game, gathering: Gathering, text: str, seconds: int) -> None:
    announcements.publish(
        game, text[: announcements.LENGTH], facts={"scheduled": gathering.id}, seconds=seconds
    )


def _checked(game: Game, gathering: Gathering) -> Gathering:
    gathering.title, gathering.place = checked(gathering.title, "title"), one_line(gathering.place)
    gathering.region, gathering.starts = (
        checked(gathering.region, "region"),
        read_time(game, gathering.starts),
    )
    occasion = occasion_of(game, gathering, game.now)
    if occasion.ends <= game.now:
        raise Refusal(f"That would be over already: it is now {time_text(game, game.now)}.", field="starts")
    if occasion.starts > game.now + MOST_DAYS_AHEAD * DAY_SECONDS:
        raise Refusal(f"An event can be at most {MOST_DAYS_AHEAD} days ahead.", field="starts")
    if len(gathering.position) in (1, 2) or any(abs(each) > _FARTHEST_METRES for each in gathering.position):
        raise Refusal("Give the position as three numbers, such as 128, 64, 25.", field="position")
    if gathering.stay_minutes > gathering.minutes:
        raise Refusal(f"The event lasts only {gathering.minutes} minutes.", field="stay_minutes")
    if gathering.award or gathering.value:
        gathering.value = checked_value(game.current_rules, gathering.value)
        _require_within_allowance(game, gathering)
    if (host := game.actor.avatar) and host not in gathering.hosts:
        gathering.hosts = [*gathering.hosts, host]
    return gathering


def _require_within_allowance(game: Game, gathering: Gathering) -> None:
    if game.role >= Role.ADMIN or not allowances.is_capped(game, paid_in(game.rules, gathering.value) or ""):
        return
    allowances.require_within_cap(game, gathering.award, "award")
    # Nobody knows yet how many will come, so it cannot be counted against a day's allowance.
    if gathering.award and game.settings.daily_award_cap:
        raise Refusal(
            "GMs have a daily cap on awards here, so ask an admin to set this award.", field="award"
        )
