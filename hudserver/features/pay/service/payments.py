"""Putting pay on a sheet and in the ledger, and taking it off the week's total if it is undone."""

from collections.abc import Mapping

from hudserver.features.awards.service import awards
from hudserver.features.levels.rules import Growth
from hudserver.features.pay.service.plan import paid_in
from hudserver.features.pay.service.timesheets import TIMESHEET, Source, Timesheet
from hudserver.rules.sheet import Sheet
from hudserver.services import hooks
from hudserver.services.calendar import week_end
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event

PAY = event_kind("pay", undo=Undo("pay", favours="nobody"))
_MOST_PARTS = 20


def pay(
    game: Game,
    timesheet: Timesheet,
    sheet: Sheet,
    source: Source,
    value: str,
    amount: int,
    reason: str,
    more_facts: Mapping[str, str] | None = None,
) -> list[Event]:
    """One event, unless a new level would lose what is left over: that is then paid after the level."""
    key = paid_in(sheet.rules, value)
    if key is None:
        return []
    if not value and paid_in(game.rules, "") == key and awards.destination(game, sheet) in sheet.rules.values:
        key = awards.destination(game, sheet)
    growth = sheet.rules.find(Growth)
    events: list[Event] = []
    while amount > 0:
        later = growth.lost_of(sheet, key, amount) if growth and len(events) < _MOST_PARTS else 0
        part = sheet.add_clamped(key, amount - later if later < amount else amount)
        if not part:
            break
        amount -= part
        earned = timesheet.earned.setdefault(source, {})
        earned[key] = earned.get(key, 0) + part
        facts = {"source": source, "value": key, "amount": part, "week_ends": timesheet.week_ends}
        facts |= more_facts or {}
        text = f"{sheet.name} is paid {sheet.rules.amount(key, part)} for {reason}"
        events.append(game.record(PAY, text, about=[sheet], visibility="private", reason=reason, facts=facts))
    return events


@hooks.on_undo
def _take_off_the_week(game: Game, event: Event) -> None:
    """The time, stipend or attendance stays used up, so undone pay does not come back by itself."""
    timesheet = game.tx.get(TIMESHEET, event.actor) if event.kind == PAY and event.actor else None
    calendar = game.moment.calendar
    if timesheet and week_end(calendar, timesheet.week_ends) == week_end(calendar, event.facts["week_ends"]):
        earned, key = timesheet.earned.get(event.facts["source"], {}), event.facts["value"]
        earned[key] = max(0, earned.get(key, 0) - event.facts["amount"])
