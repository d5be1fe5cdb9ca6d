"""Charts of activity and of what each GM has awarded, and patterns that may mean farming."""

from flask import Response, request

from hudserver.features.awards.rules import Awards
from hudserver.features.charts.service import activity, patterns
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.web.pages.site import Pages, show, tab

blueprint = Pages("staff_charts")
tab(28, "Charts", "staff_charts_pages.show_charts", Role.GM)


@blueprint.get("/c/<community>/charts")
def show_charts(community: str) -> Response:
    span = request.args.get("days", activity.USUAL_DAYS, type=int)

    def figures(game: Game) -> dict[str, object]:
        days, rule = activity.by_day(game, span), game.rules.find(Awards)
        givers, cut = activity.by_giver(game, span) if rule else ([], None)
        return {
            "days": days,
            "top": _round_top(max(day.rolls + day.others for day in days)),
            "settings": game.settings,
            "balance": rule and game.rules.label(rule.balance),
            "givers": givers,
            "cut": cut,
            "patterns": patterns.find(game, span),
        }

    return show(community, "staff/charts.html", figures)


def _round_top(highest: int) -> int:
    """The top of an axis: a round number whose half is whole."""
    scale: int = 10 ** (len(str(highest)) - 1)
    return next(step * scale for step in (2, 4, 6, 8, 10) if step * scale >= highest)
