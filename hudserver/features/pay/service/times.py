"""Times as people write and read them, in the community's zone."""

import re
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from hudserver.dice.lookalikes import plain
from hudserver.errors import Refusal
from hudserver.services.game import Game
from hudserver.text import one_line, quoted

EXAMPLES = "friday 8pm, tomorrow 19:30 or 2027-01-15 20:00"
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WRITTEN = re.compile(
    r"(?:(?P<date>2\d{3}[-/.]\d\d?[-/.]\d\d?)t?|(?P<day>[a-z]{3,9}))?,? ?(?:at )?"
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)(?::00)?)? ?(?:(?P<half>[ap])\.?m\.?)?",
    re.ASCII,
)


def zone_of(game: Game) -> ZoneInfo:
    return ZoneInfo(game.settings.time_zone)


def read_time(game: Game, typed: str) -> str:
    """Gives it as 2027-01-15 20:00. A weekday, or an hour alone, is the next one to come."""
    zone, found = zone_of(game), _WRITTEN.fullmatch(plain(one_line(typed)))
    try:
        if found is None:
            raise ValueError
        moment = _moment(found, datetime.fromtimestamp(game.now, zone).replace(tzinfo=None))
    except ValueError:
        message = f"{quoted(typed[:40])} is not a day and a time. Write it like {EXAMPLES}."
        raise Refusal(message, field="starts") from None
    if datetime.fromtimestamp(moment.replace(tzinfo=zone).timestamp(), zone).time() != moment.time():
        raise Refusal(f"The clocks skip {moment:%H:%M} on that day. Choose another time.", field="starts")
    return f"{moment:%Y-%m-%d %H:%M}"


def time_text(game: Game, seconds: int) -> str:
    moment = datetime.fromtimestamp(seconds, zone_of(game))
    return f"{moment:%a} {moment.day} {moment:%b, %H:%M %Z}"


def _moment(found: re.Match[str], now: datetime) -> datetime:
    hour, day = int(found["hour"]), found["day"]
    # A bare “8” could be morning or evening.
    if not (1 <= hour <= 12 if found["half"] else found["minute"]):
        raise ValueError
    clock = time(
        hour % 12 + 12 * (found["half"] == "p") if found["half"] else hour, int(found["minute"] or 0)
    )
    if found["date"]:
        return datetime.combine(date(*map(int, re.split("[-/.]", found["date"]))), clock)
    today = datetime.combine(now.date(), clock)
    if day in ("today", "tonight", "tomorrow"):
        return today + timedelta(day == "tomorrow")
    if not day:
        return today + timedelta(today < now)
    [weekday] = (number for number, name in enumerate(_DAYS) if name.startswith(day))
    coming = today + timedelta((weekday - now.weekday()) % 7)
    return coming + timedelta(7 * (coming < now))
