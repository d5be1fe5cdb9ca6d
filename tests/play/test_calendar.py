from datetime import datetime

import pytest

from hudserver.errors import Refusal


def unix(text):
    return int(datetime.fromisoformat(text).timestamp())


@pytest.mark.parametrize(
    ("after", "day", "week"),
    [
        ("2027-01-15T12:00-08:00", "2027-01-16T00:00-08:00", "2027-01-18T00:00-08:00"),
        ("2027-01-18T00:00-08:00", "2027-01-19T00:00-08:00", "2027-01-25T00:00-08:00"),
        ("2027-03-14T00:30-08:00", "2027-03-15T00:00-07:00", "2027-03-15T00:00-07:00"),
    ],
)
def test_days_and_weeks_start_at_second_lifes_midnight_across_daylight_saving(table, after, day, week):
    calendar = table.run(lambda game: game.moment.calendar)
    assert (calendar.next_day(unix(after)), calendar.next_week(unix(after))) == (unix(day), unix(week))


def test_an_unknown_time_zone_is_refused(table):
    with pytest.raises(Refusal, match="time_zone"):
        table.set(time_zone="../etc/passwd")
