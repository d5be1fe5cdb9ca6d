"""What an avatar has earned this week, and what is coming."""

from dataclasses import dataclass

from hudserver.features.pay.service import earning, stipends
from hudserver.features.pay.service.plan import Rates, amount_text, plan_of, rates_text, require_on
from hudserver.features.pay.service.times import time_text
from hudserver.features.pay.service.timesheets import (
    Source,
    Timesheet,
    Unpaid,
    copy_of_timesheet,
    has_company,
    longest_gap,
)
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.documents import CHARACTER, Avatar
from hudserver.services.game import Game
from hudserver.services.sheets.appearance import appearance_of
from hudserver.text import counted, duration, quoted


@dataclass(frozen=True)
class Statement:
    avatar: str
    week_ends: int
    earned: dict[Source, dict[str, int]]
    lines: list[str]


def statement(game: Game, avatar: Avatar) -> Statement:
    if avatar.key != game.actor.avatar:
        game.require(Role.GM)
    require_on(game)
    plan, rules, timesheet = plan_of(game), game.current_rules, copy_of_timesheet(game, avatar.key)
    earned = {
        source: amounts
        for source, each in timesheet.earned.items()
        if (amounts := {key: amount for key, amount in each.items() if amount})
    }
    sums = "; ".join(f"{rules.amounts(amounts)} from {source}" for source, amounts in earned.items())
    lines = [
        f"Earned this week: {sums or 'nothing yet'}. The week ends {time_text(game, timesheet.week_ends)}."
    ]
    characters = game.tx.browse(CHARACTER, [avatar.active] if avatar.active else [])
    sheet = game.listed(characters[0]) if characters else None
    if plan.rates.amount or plan.rates.post_amount:
        lines += [rates_text(rules, plan.rates), *_progress(game, plan.rates, timesheet, sheet)]
    for each in stipends.entitlements(game, sheet, plan.stipends) if sheet else ():
        due, stipend = stipends.still_due(game, timesheet, each), each.stipend
        when = "due now" if due else f"next due {time_text(game, stipends.period_ends(game, stipend))}"
        amount = amount_text(rules, stipend.value, due or each.amount)
        lines.append(f"Stipend {quoted(stipend.name)}: {amount}, {when}.")
    if stipends.room_left(plan.rates, timesheet) == 0:
        lines.append("This week's cap on stipends has been reached.")
    return Statement(avatar.key, timesheet.week_ends, earned, lines)


def _progress(game: Game, rates: Rates, timesheet: Timesheet, sheet: Sheet | None) -> list[str]:
    if timesheet.total("roleplay") >= rates.weekly_cap:
        return ["This week's cap has been reached."]
    if sheet is None or sheet.character.status != "active":
        return ["Not earning now: no character is in play."]
    unpaid, lines = timesheet.unpaid.get(sheet.id, Unpaid()), []
    if rates.amount:
        left = duration(max(60, rates.minutes * 60 - unpaid.seconds))
        lines.append(f"{sheet.name} is next paid after another {left} in company.")
    if rates.post_amount:
        lines.append(f"{counted(unpaid.posts, 'post')} counted and not yet paid.")
    obstacle = _obstacle(game, rates, timesheet, sheet)
    return [*lines, f"Not earning now: {obstacle}" if obstacle else "Earning now."]


def _obstacle(game: Game, rates: Rates, timesheet: Timesheet, sheet: Sheet) -> str:
    last, presence = timesheet.last, appearance_of(game, sheet.id).presence
    if presence != "ic":
        return f"marked {presence.upper()}. The command “ic” ends that."
    if game.now - last.time > longest_gap(game):
        return "the HUD has not checked in lately."
    if not rates.covers(last.region):
        return f"only time in {listed(rates.regions, 'or')} counts."
    if earning.is_idle(game, rates, timesheet):
        return f"idle at the last check. {earning.ways_to_wake(game, rates, timesheet)}"
    if not has_company(game, rates, timesheet.avatar, last):
        near = f"within {rates.metres} metres" if rates.metres else "in the region"
        return f"it takes {counted(rates.others, 'other player')} {near}, in character and not idle."
    return ""
