"""Days as staff write them, in the community's time zone."""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from hudserver.errors import Refusal
from hudserver.services.game import Game


def start_of(game: Game, day: str) -> int:
    """The community's midnight at the start of a day that is written as 2027-01-15."""
    try:
        return max(0, midnight_of(game, date.fromisoformat(day.strip())))
    except ValueError:
        raise Refusal("Give the day as year, month and day, such as 2027-01-15.", field="since") from None


def midnight_of(game: Game, day: date) -> int:
    return int(datetime.combine(day, time(), ZoneInfo(game.settings.time_zone)).timestamp())
