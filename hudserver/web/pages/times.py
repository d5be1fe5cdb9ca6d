"""Times on pages, which are in the community's zone."""

from datetime import datetime
from zoneinfo import ZoneInfo

from flask import g

_SECOND_LIFE = "America/Los_Angeles"


def local(seconds: int, zone: str = "") -> datetime:
    """In `zone`, or else that of the community whose page this is. Outside a community it is UTC."""
    return datetime.fromtimestamp(seconds, ZoneInfo(zone or g.get("time_zone", "UTC")))


def zone_mark(moment: datetime) -> str:
    """Such as “PST”, or “UTC+04” for a zone with no letters of its own."""
    mark = moment.tzname() or ""
    return mark if mark.isalpha() else f"UTC{mark}"


def zone_name(zone: str) -> str:
    return zone.replace("_", " ") + (" (Second Life Time)" if zone == _SECOND_LIFE else "")
