"""A community's days and weeks, in its own time zone, and the game clock that its GMs advance."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from hudserver.rules.mechanic import Calendar
from hudserver.services.documents import Community

_DAY_SECONDS = 24 * 3600
_HALF_A_DAY_SECONDS = _DAY_SECONDS // 2
# The clocks of two servers may differ by this much, and HUDs are refused beyond it.
_SKEW_SECONDS = 300


class CommunityCalendar:
    def __init__(self, community: Callable[[], Community]) -> None:
        self._community = community

    @property
    def game_hours(self) -> int:
        return self._community().game_hours

    def next_day(self, after: int) -> int:
        return self._midnight(after, lambda _: 1)

    def next_week(self, after: int) -> int:
        return self._midnight(after, lambda weekday: 7 - weekday)

    def _midnight(self, after: int, days_on: Callable[[int], int]) -> int:
        zone = ZoneInfo(self._community().settings.time_zone)
        today = datetime.fromtimestamp(after, zone).date()
        return int(datetime.combine(today + timedelta(days_on(today.weekday())), time(), zone).timestamp())


def day_end(calendar: Calendar, stored: int) -> int:
    """A stored end of a day or, if the time zone has changed since, the new zone's nearest midnight.

    Otherwise the hours between the two would be a whole day, with its own pay and caps. 0 stays 0.
    """
    return stored and calendar.next_day(stored - _HALF_A_DAY_SECONDS)


def week_end(calendar: Calendar, stored: int) -> int:
    """As `day_end`, for a week."""
    return stored and calendar.next_week(stored - 7 * _HALF_A_DAY_SECONDS)


def is_running(now: int, ends: int, *, days: int) -> bool:
    """Whether a period of so many days has yet to end. One that ends after the next began under a wrong clock."""
    return now < ends <= now + 2 * days * _DAY_SECONDS


def is_ahead(now: int, stored: int) -> bool:
    """Whether something is stored as having happened at a time yet to come, because the clock was wrong."""
    return stored > now + _SKEW_SECONDS
