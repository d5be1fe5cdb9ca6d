"""The community's public dice against what chance expects."""

from flask import Response

from hudserver.dice.fairness import LEAST_PER_BAR, LEAST_ROLLS
from hudserver.features.fairness import service as fairness
from hudserver.services.game import MOST_SIDES_TALLIED, Game
from hudserver.web.pages.site import Pages, show_to_all, tab

blueprint = Pages("fairness")
tab(15, "Fairness", "fairness_pages.show_fairness")


@blueprint.get("/c/<community>/fairness")
def show_fairness(community: str) -> Response:
    def context(game: Game) -> dict[str, object]:
        spreads = fairness.spreads(game)
        return {
            "spreads": spreads,
            "tested": sum(each.chance is not None for each in spreads),
            "least_rolls": LEAST_ROLLS,
            "least_per_bar": LEAST_PER_BAR,
            "most_sides": MOST_SIDES_TALLIED,
        }

    return show_to_all(community, "fairness.html", context)
