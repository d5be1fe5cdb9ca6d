"""Stipends: a sum each day or week, for everyone or for a faction from some rank up."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from hudserver.dice.formula import BadFormula, Formula
from hudserver.errors import Forbidden, NotFound, Refusal
from hudserver.features.factions import service as factions
from hudserver.features.pay.service import payments, standing
from hudserver.features.pay.service.plan import (
    Plan,
    Rates,
    Stipend,
    amount_text,
    checked_value,
    is_on,
    paid_in,
    plan_of,
    plan_to_change,
    read,
)
from hudserver.features.pay.service.timesheets import Drawn, Timesheet
from hudserver.rules.names import did_you_mean, fold
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.text import checked, quoted

MOST = 100
# In a formula: the member's place on their faction's ladder, from 1. It is 0 with no rank.
RANK = "rank"


@dataclass(frozen=True)
class Entitlement:
    stipend: Stipend
    amount: int
    # An avatar gets only the best of a group in one period.
    group: str


def find(game: Game, name: str) -> Stipend:
    every = plan_of(game).stipends
    found = next((each for each in every if fold(each.name) == fold(name)), None)
    if found is None:
        hint = did_you_mean(name, [each.name for each in every])
        raise NotFound(f"There is no stipend called {quoted(name[:64])}.{hint}", field="name")
    return found


def define(game: Game, terms: Mapping[str, Any]) -> Event:
    """Replaces any of the same name."""
    game.require(Role.ADMIN)
    stipend, plan = read(Stipend, terms), plan_to_change(game)
    stipend.name = checked(stipend.name, "name")
    stipend.value = checked_value(game.current_rules, stipend.value)
    stipend.amount = _checked_amount(game, stipend)
    stipend.faction, stipend.rank = standing.checked(game, stipend.faction, stipend.rank)
    others = [each for each in plan.stipends if fold(each.name) != fold(stipend.name)]
    if len(others) >= MOST:
        raise Refusal(f"There can be at most {MOST} stipends. Remove one first.", field="name")
    plan.stipends = sorted([*others, stipend], key=lambda each: fold(each.name))
    text = f"{game.actor_name} sets the stipend {quoted(stipend.name)}: {summary(game, stipend)}"
    return game.record("pay_plan", text, visibility="staff", facts={"name": stipend.name})


def remove(game: Game, name: str) -> Event:
    game.require(Role.ADMIN)
    stipend = find(game, name)
    plan_to_change(game).stipends.remove(stipend)
    text = f"{game.actor_name} ends the stipend {quoted(stipend.name)}"
    return game.record("pay_plan", text, visibility="staff", facts={"name": stipend.name})


def summary(game: Game, stipend: Stipend) -> str:
    amount = int(stipend.amount) if stipend.amount.isdecimal() else f"({stipend.amount})"
    who = standing.describe(game, stipend.faction, stipend.rank)
    return f"{amount_text(game.current_rules, stipend.value, amount)} a {stipend.every}, for {who}"


def entitlements(game: Game, sheet: Sheet, stipends: list[Stipend]) -> list[Entitlement]:
    """Factions' stipends of one value and period are a group, so changing rank or faction gains no second one."""
    best: dict[str, Entitlement] = {}
    member = factions.membership(game, sheet) if any(each.faction for each in stipends) else None
    for each in stipends:
        key = paid_in(sheet.rules, each.value)
        if key and standing.qualifies(game, member, each.faction, each.rank):
            group = f"faction:{key}:{each.every}" if each.faction else f"name:{fold(each.name)}"
            amount = _amount(game, sheet, each)
            if amount > (best[group].amount if group in best else 0):
                best[group] = Entitlement(each, amount, group)
    return list(best.values())


def still_due(game: Game, timesheet: Timesheet, entitled: Entitlement) -> int:
    drawn = [each for each in timesheet.drawn if game.now < each.until]
    if any(each.name == fold(entitled.stipend.name) for each in drawn):
        return 0
    # Otherwise one could go from faction to faction, or character to character, and draw from each.
    rivals = [each for each in drawn if each.faction not in ("", entitled.stipend.faction)]
    if entitled.stipend.faction and rivals and not any(each.group == entitled.group for each in drawn):
        return 0
    return max(0, entitled.amount - sum(each.amount for each in drawn if each.group == entitled.group))


def room_left(rates: Rates, timesheet: Timesheet) -> int | None:
    """What stipends can still pay this week, or None where they have no cap."""
    cap = rates.stipend_weekly_cap
    return max(0, cap - timesheet.total("stipends")) if cap else None


def period_ends(game: Game, stipend: Stipend) -> int:
    calendar = game.moment.calendar
    return (calendar.next_week if stipend.every == "week" else calendar.next_day)(game.now)


def pay_due(game: Game, timesheet: Timesheet, sheet: Sheet, plan: Plan) -> list[Event]:
    drawn, events = {each.name for each in timesheet.drawn}, []
    for each in entitlements(game, sheet, [each for each in plan.stipends if fold(each.name) not in drawn]):
        room = room_left(plan.rates, timesheet)
        if room != 0 and (due := still_due(game, timesheet, each)):
            stipend = each.stipend
            reason = f"the stipend {quoted(stipend.name)}" + (", less what was paid" * (due < each.amount))
            if room is not None and due >= room:
                due = room
                game.notify(game.me.key, "You have reached this week's cap on stipends.")
            until = period_ends(game, stipend)
            timesheet.drawn.append(
                Drawn(fold(stipend.name), each.group, due, until, stipend.every, stipend.faction)
            )
            events += payments.pay(game, timesheet, sheet, "stipends", stipend.value, due, reason)
    return events


@factions.before_widening
def _require_admin_if_paid(game: Game, faction: str, by_rank: bool) -> None:
    """Only admins set stipends, so a GM must not be able to change who qualifies for one."""
    if game.role >= Role.ADMIN or game.settings.staff_favour_self or not is_on(game):
        return
    for each in plan_of(game).stipends:
        if each.faction == faction and (not by_rank or each.rank or RANK in Formula.parse(each.amount).names):
            raise Forbidden(
                f"That could change who draws the stipend {quoted(each.name)}, so it needs an admin."
            )


def _amount(game: Game, sheet: Sheet, stipend: Stipend) -> int:
    """A formula that has no answer for this character pays nothing, and must not stop their HUD syncing."""

    def value(name: str) -> int:
        key = sheet.rules.value_key(name)
        if key is None and name != RANK:
            raise BadFormula(f"The rules have no {name}.")
        return sheet.permanent(key) if key else standing.rank_number(game, sheet)

    if stipend.amount.isdecimal():
        return min(stipend.most, int(stipend.amount))
    with suppress(BadFormula):
        return min(stipend.most, Formula.parse(stipend.amount).evaluate(value))
    return 0


def _checked_amount(game: Game, stipend: Stipend) -> str:
    text = stipend.amount.strip()
    head, *thousands = text.split(",")
    if head.isdecimal() and all(len(each) == 3 and each.isdecimal() for each in thousands):
        text = str(int(text.replace(",", "")))
    try:
        formula = Formula.parse(text)
        fixed = None if formula.names else formula.evaluate(lambda _: 0)
    except BadFormula as fault:
        raise Refusal(str(fault), field="amount") from None
    for name in sorted(formula.names - {RANK}):
        game.current_rules.need_value(name, field="amount")
    if fixed is not None and not 1 <= fixed <= stipend.most:
        raise Refusal(f"The amount must be from 1 to {stipend.most:,}.", field="amount")
    return formula.text
