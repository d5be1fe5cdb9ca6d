"""What one sync earns. The time between two syncs counts if the avatar was playing at both."""

from dataclasses import dataclass

from hudserver.features.pay.service import attendance, payments, schedule, stipends
from hudserver.features.pay.service.plan import Rates, is_on, plan_of
from hudserver.features.pay.service.timesheets import (
    TIMESHEET,
    PostCounter,
    Timesheet,
    Unpaid,
    Visit,
    company,
    has_company,
    longest_gap,
    own_timesheet,
    within,
)
from hudserver.rules.sheet import Sheet
from hudserver.services.earshot import Place
from hudserver.services.game import Game
from hudserver.services.sheets.appearance import appearance_of
from hudserver.store.events import Event
from hudserver.text import counted, duration

STILL_METRES = 2
SECONDS_PER_POST = 30
# So that a run of rolls does not write the timesheet each time.
_ACTED_GRAIN_SECONDS = 60


@dataclass(frozen=True)
class Report:
    """What a sync says about its wearer."""

    region: str
    place: Place | None
    hud: str
    posts: int | None


def note_action(game: Game) -> None:
    if not is_on(game):
        return
    timesheet = game.tx.get(TIMESHEET, game.me.key) or own_timesheet(game)
    if game.now - timesheet.acted >= _ACTED_GRAIN_SECONDS:
        timesheet.acted = game.now
    timesheet.only_moved_seconds = 0
    # Otherwise one could be away between every two syncs, and back just in time for each.
    if timesheet.last.attentive and (presence := appearance_of(game, game.me.active).presence) != "ic":
        timesheet.last.playing, timesheet.last.attentive = False, presence != "afk"


def check_in(game: Game, report: Report) -> list[Event]:
    if not is_on(game) or game.me.suspended(game.now):
        return []
    plan, timesheet, sheet = plan_of(game), own_timesheet(game), game.sheet_of(game.me.key)
    rates, before = plan.rates, timesheet.last
    # Another server's clock may be ahead of this one's.
    if game.now < before.time:
        return []
    position = [round(each) for each in report.place.position] if report.place else []
    visit = timesheet.last = Visit(game.now, report.region, position, sheet.id if sheet else "")
    unbroken = visit.time - before.time <= longest_gap(game)
    posts = _new_posts(game, timesheet, report)
    # Arriving is not moving, or an alt would earn for a while each time that it was logged in or sent for.
    moved = before.region == visit.region and not within(STILL_METRES, before.position, position)
    if posts:
        timesheet.acted, timesheet.only_moved_seconds = game.now, 0
    elif unbroken and moved and moving_counts(rates, timesheet):
        # A step keeps one from being idle for a while, so it uses up the time since the last sign of life.
        timesheet.only_moved_seconds += min(game.now - timesheet.acted, rates.idle_minutes * 60)
        timesheet.acted = game.now
    occasions = attendance.current(game, timesheet, plan)
    schedule.announce_due(game)
    if sheet is None or sheet.character.status != "active":
        return []
    presence = appearance_of(game, sheet.id).presence
    visit.attentive = presence != "afk" and not is_idle(game, rates, timesheet)
    visit.playing = visit.attentive and presence == "ic" and (not rates.regions or rates.covers(visit.region))
    events = stipends.pay_due(game, timesheet, sheet, plan) if visit.playing else []
    if not unbroken or before.character != visit.character:
        return events
    if before.playing and visit.playing:
        events += _roleplay(game, rates, timesheet, sheet, visit.time - before.time, posts)
    for occasion, record in occasions:
        attendance.count_stay(occasion, record, before, visit)
        events += attendance.pay_due(
            game, timesheet, sheet, occasion.gathering, record, rates.event_weekly_cap
        )
    if before.attentive and is_idle(game, rates, timesheet):
        at_an_event = any(record.seconds and not record.settled for _, record in occasions)
        if at_an_event or (before.playing and rates.amount and has_company(game, rates, game.me.key, visit)):
            advice = ways_to_wake(game, rates, timesheet)
            game.notify(game.me.key, f"Your pay has paused, as you seem idle. {advice}")
    return events


def is_idle(game: Game, rates: Rates, timesheet: Timesheet) -> bool:
    return game.now - timesheet.acted > rates.idle_minutes * 60


def moving_counts(rates: Rates, timesheet: Timesheet) -> bool:
    return timesheet.only_moved_seconds < rates.moving_minutes * 60


def ways_to_wake(game: Game, rates: Rates, timesheet: Timesheet) -> str:
    channel = game.settings.speaking_channel
    if not moving_counts(rates, timesheet):
        return f"Use the HUD{f' or speak on /{channel}' if channel else ''} to carry on."
    return f"Move a few steps{f', speak on /{channel}' if channel else ''} or use the HUD to carry on."


def _new_posts(game: Game, timesheet: Timesheet, report: Report) -> int:
    """The lines said since the last sync. A HUD's first total is only a starting point."""
    counter, now = timesheet.counter, game.now
    if report.posts is None:
        return 0
    if counter is None or now - counter.seen > longest_gap(game):
        timesheet.counter = PostCounter(report.hud, report.posts, now, now)
        return 0
    if counter.hud != report.hud:
        return 0
    # A lower total means that the script was reset, and has counted from 0.
    said = report.posts - counter.total if report.posts >= counter.total else report.posts
    since = max(counter.used_until, counter.seen - SECONDS_PER_POST)
    posts = min(said, max(0, -((since - now) // SECONDS_PER_POST)))
    counter.total, counter.seen, counter.used_until = report.posts, now, since + posts * SECONDS_PER_POST
    return posts


def _roleplay(
    game: Game, rates: Rates, timesheet: Timesheet, sheet: Sheet, seconds: int, posts: int
) -> list[Event]:
    room = rates.weekly_cap - timesheet.total("roleplay")
    if room <= 0 or not (rates.amount or rates.post_amount):
        return []
    unpaid, period = timesheet.unpaid.setdefault(sheet.id, Unpaid()), rates.minutes * 60
    if (seconds or posts) and has_company(game, rates, game.me.key, timesheet.last):
        unpaid.seconds += seconds if rates.amount else 0
        unpaid.posts += posts if rates.post_amount else 0
    periods = unpaid.seconds // period if rates.amount else 0
    batches = unpaid.posts // rates.posts if rates.post_amount else 0
    # Posts wait for the next payment, so that a busy scene does not fill the ledger.
    if not periods and not (batches and game.now - timesheet.roleplay_paid_at >= period):
        return []
    unpaid.seconds -= periods * period
    unpaid.posts -= batches * rates.posts
    timesheet.roleplay_paid_at = game.now
    amount = periods * rates.amount + batches * rates.post_amount
    parts = [periods and duration(periods * period), batches and counted(batches * rates.posts, "post")]
    reason = f"{' and '.join(each for each in parts if each)} of roleplay"
    if amount >= room:
        game.notify(game.me.key, "You have reached this week's cap on pay for roleplay.")
    facts = _sole_company(game, rates, timesheet.last)
    return payments.pay(game, timesheet, sheet, "roleplay", rates.value, min(amount, room), reason, facts)


def _sole_company(game: Game, rates: Rates, visit: Visit) -> dict[str, str]:
    """Names the one character nearby, if there is only one, so that staff can see who is always paid with whom."""
    others = company(game, rates, game.me.key, visit)
    found = game.tx.browse(TIMESHEET, others) if len(others) == 1 else []
    return {"alone_with": found[0].last.character} if found else {}
