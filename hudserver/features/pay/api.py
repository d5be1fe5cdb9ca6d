"""Rates, stipends, scheduled events and earnings."""

from typing import Any

import msgspec
from marshmallow import Schema, fields

from hudserver.errors import NotFound
from hudserver.features.pay.service import plan, schedule, stipends
from hudserver.features.pay.service.plan import Rates, Stipend, plan_of
from hudserver.features.pay.service.statement import Statement, statement
from hudserver.rules.names import fold
from hudserver.services.actor import Role
from hudserver.services.avatars import find_avatar
from hudserver.services.game import Game
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page_in_order, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described, word

blueprint = Resource("pay", f"{IN_COMMUNITY}/pay", "Pay without a GM, while the setting `pay` is on.")

_VALUE = "The balance to pay in. Empty is the one that GMs award."


def _whole(description: str, **options: Any) -> fields.Integer:
    return fields.Integer(strict=True, metadata=described(description), **options)


class _NumberOrFormula(fields.String):
    def _deserialize(self, value: Any, *arguments: Any, **options: Any) -> str:
        return super()._deserialize(str(value) if type(value) is int else value, *arguments, **options)


class PayRatesSchema(Schema):
    regions = fields.List(word("A region's name."), metadata=described("Where pay is earned."))
    value = word(_VALUE)
    amount = _whole("Paid for every `minutes` in company. 0 is none.")
    minutes = _whole("From 15 to 1,440.")
    post_amount = _whole("Paid for every `posts` lines said in company. 0 is none.")
    posts = _whole("From 1 to 1,000.")
    weekly_cap = _whole("The most that an avatar earns in a week from time and posts.")
    event_weekly_cap = _whole("The most that an avatar earns in a week from events. 0 is no cap.")
    stipend_weekly_cap = _whole("The most that an avatar draws in a week from stipends. 0 is no cap.")
    others = _whole("How many other players make company.")
    metres = _whole("How near they must be. 0 is anywhere in the region.")
    idle_minutes = _whole("An avatar is idle after this long without moving, posting or using the HUD.")
    moving_minutes = _whole("How long moving alone keeps an avatar from being idle, until it next does more.")


class StipendTermsSchema(Schema):
    amount = _NumberOrFormula(required=True, metadata=described("A number, or a formula such as 50 * rank."))
    value = word(_VALUE)
    every = word("week or day.")
    faction = word("Only its members are paid. Empty is everyone.")
    rank = word("The lowest rank that is paid.")
    most = _whole("The most that one payment can be.")


class StipendSchema(StipendTermsSchema):
    name = fields.String(required=True)


class ScheduledEventChangesSchema(Schema):
    title = word("Up to 64 characters.")
    starts = word("In the community's time zone, as 2027-01-15 20:00 or friday 8pm.")
    region = word("The region's name.")
    minutes = _whole("Its length.")
    weekly = fields.Boolean()
    place = word("Words that say where to go.")
    position = fields.List(
        fields.Integer(strict=True), metadata=described("x, y and z. Empty is all the region.")
    )
    metres = _whole("How near to `position` one must be.")
    award = _whole("Paid for attending. 0 is none.")
    value = word(_VALUE)
    stay_minutes = _whole("How long one must stay. 0 is half of its length.")


class NewScheduledEventSchema(ScheduledEventChangesSchema):
    title = word("Up to 64 characters.", required=True)
    starts = word("In the community's time zone, as 2027-01-15 20:00 or friday 8pm.", required=True)
    region = word("The region's name.", required=True)


class ScheduledEventSchema(NewScheduledEventSchema):
    id = fields.String(required=True)
    next_start = _whole("Unix seconds. It is in the past while the event runs.", required=True)


class EarningsSchema(Schema):
    avatar = fields.String(required=True)
    week_ends = _whole("Unix seconds.", required=True)
    earned = fields.Dict(required=True, metadata=described("By roleplay, stipends or events, then by value."))
    lines = fields.List(
        fields.String(), required=True, metadata=described("What `earnings` tells the player.")
    )


class StipendQuery(PageQuery):
    cursor = Cursor("stipends")


class ScheduleQuery(PageQuery):
    cursor = Cursor("schedule")


@blueprint.get("/rates")
@blueprint.response(200, PayRatesSchema)
def show_rates(community: str) -> Rates:
    """Show the pay for time and posts"""
    return run(community, lambda game: plan_of(game).rates)


@blueprint.patch("/rates")
@blueprint.arguments(PayRatesSchema)
@blueprint.response(200, PayRatesSchema)
def change_rates(body: dict[str, Any], community: str) -> Rates:
    """Change the pay for time and posts"""

    def change(game: Game) -> Rates:
        plan.set_rates(game, body)
        return plan_of(game).rates

    return run(community, change)


@blueprint.get("/stipends")
@blueprint.arguments(StipendQuery, location="query")
@blueprint.response(200, page_of(StipendSchema))
def list_stipends(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List the stipends"""
    return page_in_order("stipends", run(community, plan_of).stipends, lambda each: fold(each.name), query)


@blueprint.put("/stipends/<path:name>")
@blueprint.arguments(StipendTermsSchema)
@blueprint.response(200, StipendSchema)
def set_stipend(body: dict[str, Any], community: str, name: str) -> Stipend:
    """Set a stipend

    It replaces any of the same name. Those who have had that one are not paid again until the next period.
    """
    return run(
        community,
        lambda game: stipends.find(game, stipends.define(game, body | {"name": name}).facts["name"]),
    )


@blueprint.delete("/stipends/<path:name>")
@blueprint.response(204)
def remove_stipend(community: str, name: str) -> None:
    """End a stipend"""
    run(community, lambda game: stipends.remove(game, name))


@blueprint.get("/schedule")
@blueprint.arguments(ScheduleQuery, location="query")
@blueprint.response(200, page_of(ScheduledEventSchema))
def list_scheduled_events(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List the scheduled events, soonest first"""
    coming = map(_shown, run(community, schedule.coming))
    return page_in_order("schedule", coming, lambda each: f"{each['next_start']:012}{each['id']}", query)


@blueprint.post("/schedule")
@blueprint.arguments(NewScheduledEventSchema)
@blueprint.response(201, ScheduledEventSchema)
def schedule_event(body: dict[str, Any], community: str) -> dict[str, Any]:
    """Schedule an event"""
    return run(
        community, lambda game: _shown(schedule.find(game, schedule.add(game, body).facts["scheduled"]))
    )


@blueprint.patch("/schedule/<scheduled>")
@blueprint.arguments(ScheduledEventChangesSchema)
@blueprint.response(200, ScheduledEventSchema)
def change_scheduled_event(body: dict[str, Any], community: str, scheduled: str) -> dict[str, Any]:
    """Change a scheduled event"""

    def change(game: Game) -> schedule.Occasion:
        return schedule.find(game, schedule.change(game, scheduled, body).facts["scheduled"])

    return _shown(run(community, change))


@blueprint.delete("/schedule/<scheduled>")
@blueprint.response(204)
def cancel_scheduled_event(community: str, scheduled: str) -> None:
    """Cancel a scheduled event"""
    run(community, lambda game: schedule.cancel(game, scheduled))


@blueprint.get("/earnings/<avatar>")
@blueprint.response(200, EarningsSchema)
def show_earnings(community: str, avatar: str) -> Statement:
    """Show what an avatar has earned this week"""

    def show(game: Game) -> Statement:
        game.require(Role.GM)
        found = find_avatar(game, avatar)
        if found is None:
            raise NotFound("No such avatar has worn the HUD here.", field="avatar")
        return statement(game, found)

    return run(community, show)


def _shown(occasion: schedule.Occasion) -> dict[str, Any]:
    return msgspec.structs.asdict(occasion.gathering) | {"next_start": occasion.starts}
