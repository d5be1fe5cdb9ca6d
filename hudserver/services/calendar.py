"""A community's days and weeks, in its own time zone, and the game clock that its GMs advance."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from hudserver.services.documents import Community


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
