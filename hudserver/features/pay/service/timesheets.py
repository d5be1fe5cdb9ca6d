"""What is stored about one avatar's pay, and who is in company with whom.

A timesheet is written only by its avatar's requests and by an undo. It is saved in the same commit as the pay, so
nothing is paid twice. Others are seen through an index, whose reads are not checked and so cause no conflicts.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec

from hudserver.features.pay.service.plan import Rates
from hudserver.rules.names import fold
from hudserver.services import personal_data
from hudserver.services.calendar import day_end, is_ahead, is_running, week_end
from hudserver.services.game import Game
from hudserver.store.documents import IndexEntry, Kind

Source = Literal["roleplay", "stipends", "events"]

_PLAYING = "playing"
# For a sync that had to be sent again.
_LATE_SECONDS = 60


class Visit(msgspec.Struct):
    """One sync. `position` is empty where the grid did not give one."""

    time: int = 0
    region: str = ""
    position: list[int] = []
    character: str = ""
    # Neither away nor idle.
    attentive: bool = False
    # Attentive, in character and in one of the community's regions.
    playing: bool = False


class Unpaid(msgspec.Struct):
    seconds: int = 0
    posts: int = 0


class PostCounter(msgspec.Struct):
    """Every worn HUD counts the same lines, so only one is followed."""

    hud: str
    total: int
    seen: int
    # Posts have been counted for the time up to this.
    used_until: int


class Drawn(msgspec.Struct):
    """A stipend that has been paid for a period that lasts `until`."""

    name: str
    group: str
    amount: int
    until: int
    every: str = ""
    faction: str = ""


class Attendance(msgspec.Struct):
    starts: int
    seconds: int = 0
    settled: bool = False
    # Whether the event was weekly at the time. One that has stopped repeating still has a last week.
    weekly: bool = False


class Timesheet(msgspec.Struct):
    avatar: str
    last: Visit = msgspec.field(default_factory=Visit)
    # When the avatar last moved, posted or used the HUD.
    acted: int = 0
    # For how long moving has been the only sign of life, since the last post or use of the HUD.
    only_moved_seconds: int = 0
    counter: PostCounter | None = None
    # By character.
    unpaid: dict[str, Unpaid] = {}
    roleplay_paid_at: int = 0
    week_ends: int = 0
    # This week's, by source and then by value.
    earned: dict[Source, dict[str, int]] = {}
    drawn: list[Drawn] = []
    # By the scheduled event's id.
    attendance: dict[str, Attendance] = {}

    def total(self, source: Source) -> int:
        return sum(self.earned.get(source, {}).values())


def _moment_in(region: str, time: int) -> str:
    return f"{fold(region)}\t{time:012}"


def _indexes(sheet: Timesheet) -> Iterator[IndexEntry]:
    if (last := sheet.last).playing:
        position = ",".join(map(str, last.position))
        yield _PLAYING, f"{_moment_in(last.region, last.time)}\t{position}\t{sheet.avatar}"


TIMESHEET = personal_data.owned(Kind("timesheet", Timesheet, indexes=_indexes), "avatar", exported_as="pay")


def own_timesheet(game: Game) -> Timesheet:
    """The actor's, in the present week. Changes to it are saved."""
    return game.tx.put(TIMESHEET, game.me.key, _this_week(game, game.tx.get(TIMESHEET, game.me.key)))


def copy_of_timesheet(game: Game, avatar: str) -> Timesheet:
    """For showing only."""
    return _this_week(game, next(iter(game.tx.browse(TIMESHEET, [avatar])), Timesheet(avatar)))


def _this_week(game: Game, found: Timesheet | None) -> Timesheet:
    found = found or Timesheet(game.me.key)
    calendar = game.moment.calendar
    found.week_ends = week_end(calendar, found.week_ends)
    for each in found.drawn:
        if each.every:
            each.until = (week_end if each.every == "week" else day_end)(calendar, each.until)
    found.drawn = [
        each for each in found.drawn if is_running(game.now, each.until, days=1 if each.every == "day" else 7)
    ]
    if not is_running(game.now, found.week_ends, days=7):
        found.week_ends, found.earned = calendar.next_week(game.now), {}
    if is_ahead(game.now, max(found.last.time, found.acted)):
        found.last, found.counter, found.acted, found.roleplay_paid_at = Visit(), None, 0, 0
    return found


def longest_gap(game: Game) -> int:
    """A HUD that is silent for longer than this was not being worn."""
    return 2 * game.settings.heartbeat_seconds + _LATE_SECONDS


def within(metres: int, one: Sequence[int], other: Sequence[int]) -> bool:
    """Where a position is unknown, being in the same region has to do."""
    return not (metres and one and other) or math.dist(one, other) <= metres


def has_company(game: Game, rates: Rates, avatar: str, visit: Visit) -> bool:
    return len(company(game, rates, avatar, visit)) >= rates.others


def company(game: Game, rates: Rates, avatar: str, visit: Visit) -> list[str]:
    """The other avatars that are playing nearby."""
    since = _moment_in(visit.region, game.now - game.settings.heartbeat_seconds - _LATE_SECONDS)
    found = []
    for member in game.tx.members(_PLAYING, prefix=f"{fold(visit.region)}\t", after=since, limit=500):
        *_, time, position, other = member.split("\t")
        there = [int(each) for each in position.split(",") if each]
        if (
            other != avatar
            and not is_ahead(game.now, int(time))
            and within(rates.metres, visit.position, there)
        ):
            found.append(other)
    return found
