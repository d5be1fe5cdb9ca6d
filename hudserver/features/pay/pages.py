"""The Pay page, which players read, and the forms on which staff set pay up."""

import re
from collections.abc import Callable
from typing import Any

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Forbidden, Refusal
from hudserver.features.pay.service import plan, schedule, standing, stipends
from hudserver.features.pay.service.plan import Gathering, Stipend, is_on, paid_in, payable, plan_of
from hudserver.features.pay.service.statement import statement
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.web.pages.routes.community_home import home_sections
from hudserver.web.pages.site import Pages, show, submit, tab
from hudserver.web.pages.staff_forms import typed, whole_number

blueprint = Pages("pay")
tab(16, "Pay", "pay_pages.show_pay", when=lambda game: is_on(game) and _is_signed_in(game))

_PAY = "/c/<community>/pay"
_RATES = (
    "amount", "minutes", "post_amount", "posts", "weekly_cap", "event_weekly_cap", "stipend_weekly_cap",
    "others", "metres", "idle_minutes", "moving_minutes",
)  # fmt: skip
_MOST_ON_HOME = 8
_COORDINATE = r"-?[0-9]{1,6}(?:\.[0-9]{1,9})?"
_POSITION = re.compile(rf"[<(]?\s*({_COORDINATE})[\s,/]+({_COORDINATE})[\s,/]+({_COORDINATE})\s*[>)]?")


@home_sections
def _section(game: Game) -> tuple[str, dict[str, object]] | None:
    coming = schedule.coming(game)[:_MOST_ON_HOME] if is_on(game) else []
    return ("pay/home.html", {"coming": coming, "now": game.now, "where": schedule.where}) if coming else None


@blueprint.get(_PAY)
def show_pay(community: str) -> Response:
    def overview(game: Game) -> dict[str, object]:
        if not _is_signed_in(game):
            raise Forbidden("Sign in to see this: touch your HUD and choose Web.")
        rates, on = plan_of(game).rates, is_on(game)
        return {
            "on": on,
            "own": statement(game, game.me).lines if on and game.actor.avatar else [],
            "rates": rates,
            "rates_text": plan.rates_text(game.current_rules, rates),
            "stipends": [(each.name, stipends.summary(game, each)) for each in plan_of(game).stipends],
            "coming": [(each.gathering.id, schedule.summary(game, each)) for each in schedule.coming(game)],
        }

    return show(community, "pay/overview.html", overview)


@blueprint.get(f"{_PAY}/rates")
def show_rates(community: str) -> Response:
    return _form(community, "rates", Role.ADMIN, lambda game: plan_of(game).rates)


@blueprint.post(f"{_PAY}/rates")
def save_rates(community: str) -> ResponseReturnValue:
    def save(game: Game) -> Event:
        regions = [each for each in re.split("[\n,]", typed("regions")) if each.strip()]
        return plan.set_rates(game, _texts("value") | _numbers(*_RATES) | {"regions": regions})

    return _change(community, Role.ADMIN, save, lambda: show_rates(community))


@blueprint.get(f"{_PAY}/stipend")
def show_stipend(community: str) -> Response:
    name, blank = request.args.get("name"), Stipend(name="", amount="")
    return _form(community, "stipend", Role.ADMIN, lambda game: stipends.find(game, name) if name else blank)


@blueprint.post(f"{_PAY}/stipend")
def save_stipend(community: str) -> ResponseReturnValue:
    def save(game: Game) -> Event:
        terms = _texts("name", "amount", "value", "every", "faction", "rank") | _numbers("most")
        return stipends.define(game, terms)

    return _change(community, Role.ADMIN, save, lambda: show_stipend(community))


@blueprint.post(f"{_PAY}/stipend/remove")
def remove_stipend(community: str) -> ResponseReturnValue:
    name = request.args.get("name", "")
    return _change(
        community, Role.ADMIN, lambda game: stipends.remove(game, name), lambda: show_pay(community)
    )


@blueprint.get(f"{_PAY}/schedule")
@blueprint.get(f"{_PAY}/schedule/<scheduled>")
def show_scheduled(community: str, scheduled: str = "") -> Response:
    def gathering(game: Game) -> Gathering:
        if scheduled:
            return schedule.find(game, scheduled).gathering
        return Gathering(title="", starts="", region=next(iter(plan_of(game).rates.regions), ""))

    return _form(community, "scheduled", Role.GM, gathering)


@blueprint.post(f"{_PAY}/schedule")
@blueprint.post(f"{_PAY}/schedule/<scheduled>")
def save_scheduled(community: str, scheduled: str = "") -> ResponseReturnValue:
    def save(game: Game) -> Event:
        terms = _texts("title", "starts", "region", "place", "value")
        terms |= _numbers("minutes", "metres", "award", "stay_minutes")
        terms |= {"weekly": "weekly" in request.form, "position": _position()}
        return schedule.change(game, scheduled, terms) if scheduled else schedule.add(game, terms)

    return _change(community, Role.GM, save, lambda: show_scheduled(community, scheduled))


@blueprint.post(f"{_PAY}/schedule/<scheduled>/cancel")
def cancel_scheduled(community: str, scheduled: str) -> ResponseReturnValue:
    return _change(
        community, Role.GM, lambda game: schedule.cancel(game, scheduled), lambda: show_pay(community)
    )


def _is_signed_in(game: Game) -> bool:
    return game.actor.avatar is not None or game.role >= Role.GM


def _form(community: str, name: str, role: Role, subject: Callable[[Game], object]) -> Response:
    def context(game: Game) -> dict[str, object]:
        game.require(role)
        rules = game.current_rules
        awarded = paid_in(rules, "")
        values = [("", f"{rules.label(awarded)}, as GMs award it")] if awarded else []
        return {
            "it": subject(game),
            "values": values + [(key, rules.label(key)) for key in payable(rules)],
            "factions": [("", "Everyone"), *standing.choices(game).items()],
            "zone": game.settings.time_zone,
        }

    return show(community, f"pay/{name}.html", context)


def _change(
    community: str, role: Role, change: Callable[[Game], Event], again: Callable[[], Response]
) -> ResponseReturnValue:
    def act(game: Game) -> str:
        game.require(role)
        return f"{change(game).text}."

    return submit(community, act, then=url_for(".show_pay", community=community), again=again)


def _texts(*names: str) -> dict[str, Any]:
    """A field that is left empty takes its default."""
    return {name: typed(name).strip() or None for name in names}


def _numbers(*names: str) -> dict[str, Any]:
    texts = _texts(*names).items()
    return {name: text and whole_number(text, f"“{name.replace('_', ' ')}”", name) for name, text in texts}


def _position() -> list[int]:
    text = typed("position").strip()
    found = _POSITION.fullmatch(text)
    if text and not found:
        raise Refusal("Give the position as three numbers, such as 128, 64, 25.", field="position")
    return [round(float(each)) for each in found.groups()] if found else []
