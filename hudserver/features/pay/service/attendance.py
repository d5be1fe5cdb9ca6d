"""What a scheduled event means for one avatar that syncs: the time stayed and the award."""

from hudserver.features.pay.service import payments, schedule
from hudserver.features.pay.service.plan import Gathering, Plan
from hudserver.features.pay.service.schedule import Occasion
from hudserver.features.pay.service.timesheets import Attendance, Timesheet, Visit, longest_gap, within
from hudserver.rules.names import fold
from hudserver.rules.sheet import Sheet
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.store.events import Event
from hudserver.text import quoted

# A weekly event that is moved by less than this is still the same week's.
_SAME_OCCASION_SECONDS = 6 * DAY_SECONDS


def current(game: Game, timesheet: Timesheet, plan: Plan) -> list[tuple[Occasion, Attendance]]:
    """Those that are running or only just over, each with the avatar's record."""
    known = {each.id for each in plan.gatherings}
    records = timesheet.attendance = {key: each for key, each in timesheet.attendance.items() if key in known}
    found = []
    for occasion in schedule.coming(game, game.now - longest_gap(game)):
        if occasion.starts > game.now:
            break
        gathering = occasion.gathering
        record = records.setdefault(gathering.id, Attendance(occasion.starts))
        if (gathering.weekly or record.weekly) and abs(
            occasion.starts - record.starts
        ) >= _SAME_OCCASION_SECONDS:
            record = records[gathering.id] = Attendance(occasion.starts)
        elif not record.settled:
            record.starts = occasion.starts
        record.weekly = gathering.weekly
        found.append((occasion, record))
    return found


def count_stay(occasion: Occasion, record: Attendance, before: Visit, now: Visit) -> None:
    if _is_at(occasion.gathering, before) and _is_at(occasion.gathering, now):
        record.seconds += max(0, min(now.time, occasion.ends) - max(before.time, occasion.starts))


def pay_due(
    game: Game, timesheet: Timesheet, sheet: Sheet, gathering: Gathering, record: Attendance, cap: int
) -> list[Event]:
    if record.settled or not gathering.award or record.seconds < gathering.stay_seconds:
        return []
    record.settled = True
    if game.me.key in gathering.hosts and not game.settings.staff_favour_self:
        return []
    amount = min(gathering.award, cap - timesheet.total("events")) if cap else gathering.award
    reason = f"attending {quoted(gathering.title)}"
    if amount < gathering.award:
        game.notify(game.me.key, f"With {reason}, you have reached this week's cap on pay for events.")
    return payments.pay(game, timesheet, sheet, "events", gathering.value, amount, reason)


def _is_at(gathering: Gathering, visit: Visit) -> bool:
    there = fold(visit.region) == fold(gathering.region)
    return there and visit.attentive and within(gathering.metres, visit.position, gathering.position)
